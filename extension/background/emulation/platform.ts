import type { Setting, Settings } from "../../../api/contract/operations/emulation.ts";
import type { Call } from "../lifetime/call.ts";

export type Refusals = Partial<Record<Setting, { reason: string; instead: string }>>;

export interface EmulationPlatform {
  /** What this browser cannot emulate for one tab. */
  cannotEmulate: Refusals;
  /** What a setting does not cover in this browser. */
  emulationGap(setting: Setting, settings: Settings): string | undefined;
  /** There is no call when the background has restarted. */
  startEmulator(tabId: number, tab: EmulatedTab, call: Call | undefined): Promise<Emulator>;
}

/** One tab's emulation, as the platform that applies it sees it. */
export interface EmulatedTab {
  /** What is in force on a page. That is nothing where the agent has no control. */
  settingsAt(url: string): Settings;
  interrupted(why: string): void;
}

export interface Emulator {
  /** Makes these the tab's only settings. Gives those that it cannot have just now. */
  apply(settings: Settings): Promise<Refusals>;
  /** Follows an `apply` of nothing. */
  stop(): void;
}
