import type { Diagnosis, diagnosisOperations, Finding } from "../contract/operations/diagnosis.ts";
import { shorten } from "../contract/paging.ts";
import { counted, lines, oneRow, words } from "./words.ts";
import type { Writers } from "./writers.ts";

/** An origin is named once for the URLs that share it. */
function urlLines(urls: string[]): string[] {
  const byOrigin = new Map<string, string[]>();
  for (const url of urls) {
    const origin = /^\w+:\/\/[^/]+/.exec(url)?.[0] ?? "";
    byOrigin.set(origin, [...(byOrigin.get(origin) ?? []), shorten(url.slice(origin.length), 100)]);
  }
  return Array.from(byOrigin, ([origin, paths]) => (paths.length > 1 ? words(origin, ...paths) : origin + paths[0]));
}

function findingText(finding: Finding): string {
  const { cause, count, types, urls, moreUrls, evidence, consequences = [], explanation, next } = finding;
  const { stack, code, unmapped, rule, list, fix } = finding;
  return oneRow(
    lines(
      words(cause, count > 1 && `x${count}`, types && `(${types.join(", ")})`, evidence),
      ...(stack ? [stack] : urlLines(urls)),
      moreUrls && "and more",
      code,
      unmapped && `[${unmapped}]`,
      ...consequences.map((consequence) => `then ${consequence}`),
      rule && `Rule ${rule} (${list})`,
      // The code or the exception to paste says more than general advice can.
      fix ? `Ask the user to paste into their blocker: ${fix}` : !code && `${explanation} ${next}`,
    ),
  );
}

function diagnosisText(diagnosis: Diagnosis & { capture?: string | undefined }): string {
  const { findings, total, coverage, complete, capture } = diagnosis;
  return lines(
    ...findings.map(findingText),
    total === 0 && (complete ? "Nothing found wrong." : "No fault seen, but one could have been missed."),
    total > findings.length && `[${counted(total - findings.length, "lesser finding")}; raise limit]`,
    oneRow(`[${words(coverage, capture && `Capture ${capture}.`)}]`),
  );
}

export const diagnosisWriters: Writers<keyof typeof diagnosisOperations> = {
  diagnose: diagnosisText,
  diagnose_capture: diagnosisText,
};
