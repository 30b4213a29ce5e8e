import { limits } from "../../contract/limits.ts";
import type { LongTask, TimedRequest, Timings } from "../../contract/link/measurement.ts";
import type { ProfileFinding } from "../../contract/operations/profile.ts";
import { isFavicon } from "../favicon.ts";

/** Bytes and shifts are ranked as time: a line of 10 Mbit/s, and a second for the shift at which a page stops being good. */
const bytesEachMillisecond = 1_250;
const msPerShift = 10_000;

function costOf({ ms = 0, bytes = 0, score = 0 }: ProfileFinding): number {
  return Math.max(ms, bytes / bytesEachMillisecond, score * msPerShift);
}

function ofTask({ url, name, invoker, ms, count, stack }: LongTask): ProfileFinding[] {
  if (ms < (url === undefined ? limits.slowMs : limits.longTaskMs)) return [];
  const what = url === undefined ? "style and layout" : [name, invoker].filter(Boolean).join(" from ") || "script";
  return [
    { cause: "long_task", ms, evidence: count > 1 ? `${what}, ${count} times` : what, url: url || undefined, stack },
  ];
}

function ofRequest({ url, ms, waitMs, bytes, blocksRendering }: TimedRequest): ProfileFinding[] {
  const isLarge = bytes !== undefined && bytes >= limits.largeBytes;
  const about = { url, ms, bytes: isLarge ? bytes : undefined };
  const evidence = waitMs !== undefined && waitMs > ms / 2 ? `the server took ${waitMs} ms` : "";
  if (blocksRendering && (isLarge || ms >= limits.renderBlockingMs))
    return [{ cause: "render_blocking", ...about, evidence }];
  if (isLarge && (waitMs ?? 0) < limits.slowMs) return [{ cause: "large_resource", ...about, evidence }];
  return ms >= limits.slowMs && !isFavicon(url) ? [{ cause: "slow_request", ...about, evidence }] : [];
}

function ofShift({ element, score, pixels, atMs }: Timings["shifts"][number]): ProfileFinding[] {
  const evidence = `${pixels === undefined ? "its content moved" : `moved ${pixels} px`} at ${atMs} ms`;
  return score >= limits.shiftScore ? [{ cause: "layout_shift", score, evidence, element }] : [];
}

/** What is slow enough to matter, the costliest first. */
export function findingsOf({
  tasks,
  requests,
  shifts,
}: Pick<Timings, "tasks" | "requests" | "shifts">): ProfileFinding[] {
  const all = [...tasks.flatMap(ofTask), ...requests.flatMap(ofRequest), ...shifts.flatMap(ofShift)];
  return all.sort((a, b) => costOf(b) - costOf(a));
}
