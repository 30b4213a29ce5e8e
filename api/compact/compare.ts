import type { Comparison, compareOperations, Difference } from "../contract/operations/compare.ts";
import { shorten } from "../contract/paging.ts";
import { lines, oneRow, words } from "./words.ts";
import type { Writers } from "./writers.ts";

function differenceText(difference: Difference): string {
  const { kind, count, method, url, operation, path, before, after, requestAfter } = difference;
  const isOneSided = kind === "missing" || kind === "added" || kind === "error";
  const change = isOneSided ? (after ?? `was ${before}`) : `${before ?? "(none)"} → ${after ?? "(none)"}`;
  const request = words(requestAfter, method !== "GET" && method, shorten(url, 120), operation);
  return oneRow(`${words(kind, count && `x${count}`, request, path)}: ${change}`);
}

export function comparisonText({ differences, total, coverage, complete }: Comparison, offset = 0): string {
  const left = total - offset - differences.length;
  return lines(
    ...differences.map(differenceText),
    total === 0 && (complete ? "No difference." : "No difference seen, but one could have been missed."),
    left > 0 && `[${left} more; raise limit]`,
    oneRow(`[${coverage}]`),
  );
}

export const compareWriters: Writers<keyof typeof compareOperations> = {
  compare: (comparison, { offset }) => comparisonText(comparison, offset),
};
