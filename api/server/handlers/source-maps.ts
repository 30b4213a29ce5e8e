import { addSources, type WithStack } from "../../captures/source-maps/add-sources.ts";
import type { CaptureView } from "../../captures/view.ts";
import { limits, waits } from "../../contract/limits.ts";
import type { Position } from "../../contract/source-maps/positions.ts";
import type { Caller } from "../access/callers.ts";
import type { Bridge } from "../bridge.ts";

interface Where {
  tab: string;
  /** Whether the tab may be made to fetch scripts and maps. */
  sourceMaps: boolean;
  capture?: CaptureView | undefined;
  deadline?: number;
}

/** Fills in each finding's `at`, `code`, `stack` and `unmapped`. A map that cannot be had never fails a diagnosis. */
export function mapStacks(
  findings: WithStack[],
  { tab, sourceMaps, capture, deadline = Date.now() + limits.timeoutMs }: Where,
  { bridge, caller }: { bridge: Bridge; caller: Caller },
): Promise<void> {
  const inPage = async (positions: Position[]) => {
    const timeoutMs = Math.min(waits.sourceMapMs, deadline - Date.now());
    if (timeoutMs < 1) throw new Error("the call's time ran out");
    const browser = bridge.browsers.choose({ tab });
    return (await browser.call("trace_positions", { tab, positions, timeoutMs }, caller)).traced;
  };
  return addSources(findings, { inPage: sourceMaps ? inPage : undefined, folder: bridge.sourceMaps, capture });
}
