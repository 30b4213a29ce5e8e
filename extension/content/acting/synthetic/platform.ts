import type { Notice } from "../../protocol.ts";

/** What synthetic input needs from the browser that it is made in. */
export interface SyntheticPlatform {
  /** The `pointerId` that this browser gives a real mouse. */
  mousePointerId: number;
  /** Tells the background of something that the running action has caused. */
  notice(notice: Notice): void;
  /** Called before each key, since a long text takes a long time to type. */
  beforeKey(): void;
}

let current: SyntheticPlatform | undefined;

export function useSyntheticPlatform(platform: SyntheticPlatform): void {
  current = platform;
}

export function syntheticPlatform(): SyntheticPlatform {
  if (!current) throw new Error("Synthetic input was made before useSyntheticPlatform was called.");
  return current;
}
