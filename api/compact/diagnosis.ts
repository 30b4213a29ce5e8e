import type { CleanVerdict, Diagnosis, diagnosisOperations, Finding } from "../contract/operations/diagnosis.ts";
import { shorten } from "../contract/paging.ts";
import { comparisonText } from "./compare.ts";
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

const verdicts: Record<CleanVerdict["fault"], string> = {
  site: "The fault is the site's.",
  browser: "The fault is this browser's.",
  both: "The site and this browser each have a fault.",
  none: "",
  unknown: "Whose fault it is stays unknown.",
};

function cleanText({ fault, explanation, browser, capture, comparison }: CleanVerdict): string {
  return lines(
    oneRow(words(verdicts[fault], explanation)),
    capture && `Against a clean ${browser} (capture ${capture})${comparison ? ", clean → here:" : "."}`,
    comparison && comparisonText(comparison),
  );
}

export const diagnosisWriters: Writers<keyof typeof diagnosisOperations> = {
  diagnose: (answer) => lines(diagnosisText(answer), answer.clean && cleanText(answer.clean)),
  diagnose_capture: diagnosisText,
};
