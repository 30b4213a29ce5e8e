import { waits } from "../../../api/contract/limits.ts";
import { nextTask } from "./next-task.ts";

export type RequestFrame = (drawn: () => void) => void;

let requestFrame: RequestFrame = (drawn) => requestAnimationFrame(drawn);
let frames = 0;

export function useFrames(request: RequestFrame): void {
  requestFrame = request;
}

/** Waits until the page has run its next frame. Gives false if none comes, as in a hidden tab that nobody holds. */
export async function nextFrame(): Promise<boolean> {
  const { promise, resolve } = Promise.withResolvers<boolean>();
  const timer = setTimeout(resolve, waits.frameMs, false);
  requestFrame(() => resolve(true));
  const drawn = await promise;
  clearTimeout(timer);
  // The frame's other callbacks, and its observers, come after this one.
  await nextTask();
  if (drawn) frames++;
  return drawn;
}

/** How many frames have been waited for in this document. */
export function framesDrawn(): number {
  return frames;
}

/** Two frames, since many pages hear of input in one and show its result in the next. */
export async function drawFrames(): Promise<boolean> {
  return (await nextFrame()) && nextFrame();
}

/** Whether the page is hidden and has never drawn, so that what it builds in its first frames is missing. */
export function isUndrawn(): boolean {
  return document.hidden && frames === 0 && performance.getEntriesByType("paint").length === 0;
}
