import { statSync } from "node:fs";
import { storageFailure } from "../home/files.ts";
import { Findings } from "./diagnosis/findings.ts";
import { RequestIndex } from "./request-index.ts";
import type { Sieve } from "./sieve.ts";
import type { CaptureView } from "./view.ts";

/** What one pass over a capture's log gives. */
export interface CaptureIndex {
  requests: RequestIndex;
  findings: Findings;
  withheld: Sieve["withheld"];
}

interface Stamp {
  size: number;
  changedAt: number;
  beforeChangedAt: number | undefined;
}

/** Enough for two captures side by side, and one that is recording. */
export const indexesKept = 3;

/** The least recently used comes first. */
const kept = new Map<CaptureView, { index: CaptureIndex; stamp: Stamp }>();

function stampOf({ logPath, beforePath }: CaptureView): Stamp {
  try {
    const { size, mtimeMs } = statSync(logPath);
    return { size, changedAt: mtimeMs, beforeChangedAt: statSync(beforePath, { throwIfNoEntry: false })?.mtimeMs };
  } catch (error) {
    throw storageFailure(logPath, error);
  }
}

/** A log only grows. Any other change, such as a restored backup, makes its offsets worthless. */
const onlyGrew = (then: Stamp, now: Stamp): boolean =>
  then.beforeChangedAt === now.beforeChangedAt &&
  (now.size > then.size || (now.size === then.size && now.changedAt === then.changedAt));

function newIndex(capture: CaptureView): CaptureIndex {
  const findings = new Findings();
  const sieve = capture.sieve();
  try {
    findings.addAll(capture.readBefore()?.events ?? []);
  } catch {
    // Requests can be listed without it. A diagnosis reads the file again, and reports the damage.
  }
  const requests = new RequestIndex(capture.logPath, findings.add.bind(findings), sieve);
  return { findings, requests, withheld: sieve.withheld };
}

/** A capture's index, up to date with its log. It is built when first wanted, and only the last few are kept. */
export async function indexOf(capture: CaptureView): Promise<CaptureIndex> {
  const known = kept.get(capture);
  kept.delete(capture);
  const stamp = stampOf(capture);
  const index = known && onlyGrew(known.stamp, stamp) ? known.index : newIndex(capture);
  kept.set(capture, { index, stamp });
  for (const oldest of [...kept.keys()].slice(0, -indexesKept)) kept.delete(oldest);
  await index.requests.catchUp();
  return index;
}

export function forgetIndex({ logPath }: CaptureView): void {
  for (const view of kept.keys()) if (view.logPath === logPath) kept.delete(view);
}
