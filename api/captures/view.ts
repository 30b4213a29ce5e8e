import type { Capture } from "./capture.ts";
import { Sieve } from "./sieve.ts";

/** A capture as one reader may see it. A capture is its own whole view. */
export type CaptureView = Pick<
  Capture,
  "info" | "logPath" | "beforePath" | "bodyPath" | "nextChange" | "read" | "readBefore" | "readInspection" | "sieve"
>;

/** Kept so that a view's index is built once. */
const views = new WeakMap<Capture, { key: string; view: CaptureView }>();

/** The capture without what came from these sites. */
export function viewWithout(capture: Capture, blocked: readonly string[]): CaptureView {
  if (blocked.length === 0) return capture;
  const key = blocked.join(" ");
  const known = views.get(capture);
  if (known?.key === key) return known.view;
  const view: CaptureView = {
    info: capture.info,
    logPath: capture.logPath,
    beforePath: capture.beforePath,
    bodyPath: (seq) => capture.bodyPath(seq),
    nextChange: (ms) => capture.nextChange(ms),
    sieve: () => new Sieve(blocked),
    read: (visit, sieve = view.sieve()) => capture.read(visit, sieve),
    readInspection: (sieve = view.sieve()) => capture.readInspection(sieve),
    readBefore: (sieve = view.sieve()) => capture.readBefore(sieve),
  };
  views.set(capture, { key, view });
  return view;
}
