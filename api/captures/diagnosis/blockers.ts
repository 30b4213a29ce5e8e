import type { PageState } from "../../contract/page-state.ts";
import type { Fault } from "./fault.ts";
import type { RuleFields } from "./filter-rules/filter-rules.ts";
import type { BlockedRequest } from "./filter-rules/request-rules.ts";
import type { Ranked } from "./ranking.ts";

/** Looks up the filter rule for each group of requests. */
export type FindRules = (
  groups: BlockedRequest[][],
  page: PageState | undefined,
) => Promise<{ fields: RuleFields[]; notes: string[] }>;

const requestsLookedUp = 10;

function requestOf({ url = "", type = "other", documentUrl }: Fault, page: PageState | undefined): BlockedRequest {
  return { url, resourceType: type, documentUrl: documentUrl ?? page?.url ?? url };
}

/** Without a capture, Firefox shows only that a file did not load. A filter rule that matches it says why. */
export async function blameBlocker(faults: Fault[], page: PageState | undefined, findRules: FindRules): Promise<void> {
  const unexplained = faults.filter(({ cause, type, request }) => cause === "unknown" && type && !request?.id);
  const { fields } = await findRules(
    unexplained.map((fault) => [requestOf(fault, page)]),
    page,
  );
  for (const [index, fault] of unexplained.entries()) {
    if (fields[index]?.rule)
      Object.assign(fault, { cause: "blocked_by_extension", evidence: `${fault.evidence}, and a filter matches it` });
    else fault.next ??= "Diagnose with reload.";
  }
}

/** Gives each finding of blocked requests its rules. The sentences that it returns belong in the coverage. */
export async function addRules(worst: Ranked[], page: PageState | undefined, findRules: FindRules): Promise<string[]> {
  const blocked = worst.filter(({ finding }) => finding.cause === "blocked_by_extension");
  const { fields, notes } = await findRules(
    blocked.map(({ faults }) => faults.slice(0, requestsLookedUp).map((fault) => requestOf(fault, page))),
    page,
  );
  for (const [index, { finding }] of blocked.entries()) Object.assign(finding, fields[index]);
  return notes;
}
