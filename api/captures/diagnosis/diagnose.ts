import type { Recollection } from "../../contract/link/calls.ts";
import type { Diagnosis } from "../../contract/operations/diagnosis.ts";
import { indexOf } from "../indexes.ts";
import type { CaptureView } from "../view.ts";
import { Findings } from "./findings.ts";

function conclude(findings: Findings, limit: number, ...coverage: (string | 0 | undefined)[]): Diagnosis {
  const ranked = findings.ranked();
  const ungrouped = findings.ungrouped && `${findings.ungrouped} further errors are not grouped.`;
  return {
    findings: ranked.slice(0, limit),
    total: ranked.length,
    coverage: [...coverage, ungrouped].filter(Boolean).join(" "),
  };
}

export function diagnoseRecollection({ events, coverage }: Recollection, limit: number): Diagnosis {
  const findings = new Findings();
  findings.addAll(events);
  return conclude(findings, limit, coverage);
}

export async function diagnoseCapture(capture: CaptureView, limit: number, note?: string): Promise<Diagnosis> {
  const earlier = capture.sieve();
  const before = capture.readBefore(earlier);
  const { findings, requests, withheld } = await indexOf(capture);
  const leftOut = withheld.events + earlier.withheld.events;
  const unfinished = requests.fold.pending().length;
  const { stopReason } = capture.info;
  return conclude(
    findings,
    limit,
    `Requests captured: ${requests.size}${unfinished ? `, ${unfinished} unfinished` : ""}.`,
    findings.patched.size && "Patches were applied, and may be the cause.",
    before && `The capture began after the page did. ${before.coverage}`,
    findings.gaps && `Some events are missing: see its ${findings.gaps} gaps.`,
    requests.damagedLines && `${requests.damagedLines} lines of its log are damaged.`,
    leftOut && `Events of blocked sites left out: ${leftOut}.`,
    stopReason && stopReason !== "requested" ? `It ended early: ${stopReason}.` : undefined,
    note,
  );
}
