import type { HiddenElement, HiddenElements } from "../../../contract/link/hidden-elements.ts";
import type { BrowserFamily } from "./blocker-folders.ts";
import { type HidingRule, hidingRules } from "./hiding-rules.ts";
import type { FoundRule } from "./list-lines.ts";
import type { Shelf } from "./list-shelf.ts";
import { type BlockedRequest, requestRules } from "./request-rules.ts";

/** For each request, the rule from the first set of lists that has one. */
export function rulesOfRequests(
  requests: BlockedRequest[],
  { sets }: Shelf,
  family: BrowserFamily,
): (FoundRule | undefined)[] {
  let found: (FoundRule | undefined)[] = requests.map(() => undefined);
  for (const set of sets) {
    if (found.every(Boolean)) break;
    found = requestRules(requests, set, family).map((rule, index) => found[index] ?? rule);
  }
  return found;
}

export type AskPage = (selectors: string[]) => Promise<HiddenElements>;

/** Asks the page which of the lists' selectors match its hidden elements, and gives each element with all its rules. */
export async function rulesOfElements(
  elements: HiddenElement[],
  ask: AskPage,
  { sets }: Shelf,
  family: BrowserFamily,
): Promise<[HiddenElement, FoundRule[]][]> {
  const names = new Set(elements.flatMap((element) => element.names));
  const byDocument = new Map<string, HidingRule[][]>();
  for (const { documentUrl } of elements) {
    if (!byDocument.has(documentUrl))
      byDocument.set(
        documentUrl,
        sets.map((set) => hidingRules(documentUrl, names, set, family)),
      );
  }
  const selectors = [...new Set([...byDocument.values()].flat(2).map(({ selector }) => selector))];
  return (selectors.length > 0 ? (await ask(selectors)).elements : elements).map((element) => {
    const matched = new Set(element.matches.map((index) => selectors[index]));
    const bySet = byDocument
      .get(element.documentUrl)
      ?.map((rules) => rules.filter(({ selector }) => matched.has(selector)));
    return [element, bySet?.find((rules) => rules.length > 0) ?? []];
  });
}
