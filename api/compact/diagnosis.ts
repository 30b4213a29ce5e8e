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

function findingText({ cause, count, types, urls, moreUrls, evidence, explanation, next, stack }: Finding): string {
  const head = words(cause, count > 1 && `x${count}`, types && `(${types.join(", ")})`, evidence);
  return oneRow(lines(head, ...(stack ? [stack] : urlLines(urls)), moreUrls && "and more", `${explanation} ${next}`));
}

function diagnosisText({ findings, total, coverage, capture }: Diagnosis & { capture?: string | undefined }): string {
  return lines(
    ...findings.map(findingText),
    total === 0 && "Nothing found wrong.",
    total > findings.length && `[${counted(total - findings.length, "lesser finding")}; raise limit]`,
    `[${words(coverage, capture && `Capture ${capture}.`)}]`,
  );
}

export const diagnosisWriters: Writers<keyof typeof diagnosisOperations> = {
  diagnose: diagnosisText,
  diagnose_capture: diagnosisText,
};
