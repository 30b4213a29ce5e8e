import { NetworkFilter, Request, type RequestType } from "@ghostery/adblocker";
import type { ResourceType } from "../../../contract/events.ts";
import { parseUrl } from "../../../contract/sites.ts";
import type { BrowserFamily } from "./blocker-folders.ts";
import { asFilter, cosmeticMark, eachRule, type FoundRule } from "./list-lines.ts";
import type { ListSet } from "./list-shelf.ts";

export interface BlockedRequest {
  url: string;
  resourceType: ResourceType;
  /** The document that made it. Without one, rules that depend on the page cannot be told apart. */
  documentUrl: string | undefined;
}

interface Candidate {
  rule: string;
  list: string;
  filter: NetworkFilter;
}

const requestTypes: Partial<Record<ResourceType, RequestType>> = {
  document: "main_frame",
  frame: "sub_frame",
  fetch: "xmlhttprequest",
};

const isRegex = (line: string): boolean => /^(@@)?\/.*\/(\$|$)/.test(line);

/** Parses only the rules whose first run of plain characters is in one of the URLs. */
function candidatesFor(urls: string[], set: ListSet, family: BrowserFamily): Candidate[] {
  const haystack = urls.join(" ").toLowerCase();
  const candidates: Candidate[] = [];
  eachRule(set, family, (rule, list) => {
    const line = asFilter(rule);
    const start = /^(?:@@)?[|*^]*([\w./-]*)/.exec(line)?.[1] ?? "";
    if ((!haystack.includes(start.toLowerCase()) && !isRegex(line)) || cosmeticMark.test(line)) return;
    const filter = NetworkFilter.parse(line);
    if (filter) candidates.push({ rule, list, filter });
  });
  const undone = new Set(
    candidates.flatMap(({ filter }) => (filter.isBadFilter() ? filter.getIdWithoutBadFilter() : [])),
  );
  return candidates.filter(
    ({ filter }) => !filter.isBadFilter() && !undone.has(filter.getId()) && decidesLoading(filter),
  );
}

/** Other rules change a request or a page, and neither stop it nor let it through. */
function decidesLoading(filter: NetworkFilter): boolean {
  const changes = filter.isCSP() || filter.isRemoveParam() || filter.isReplace() || filter.isRedirectRule();
  const aboutHiding = filter.isGenericHide() || filter.isSpecificHide();
  return !changes && !aboutHiding && !(filter.isException() && filter.isRedirect());
}

const hostIn = (url: string | undefined): string | undefined => {
  const host = parseUrl(url ?? "")?.hostname;
  return host && /^[\w.-]+$/.test(host) ? host : undefined;
};

/** An exception for the rule's own pattern on this page's site. Of the page's own text, it holds only host names. */
function exceptionFor(line: string, { url, resourceType, documentUrl }: BlockedRequest): string {
  const pattern = /^\/.*\/$/.test(line) ? line : line.replace(/\$[^$]*$/, "");
  const matchesAll = /^[|*]*(https?:?\/*)?\*?$/.test(pattern);
  const page = hostIn(documentUrl);
  const option = resourceType === "document" ? "$document" : page ? `$domain=${page}` : "";
  return `@@${matchesAll ? `||${hostIn(url)}^` : pattern}${option}`;
}

/** For each request, the rule of these lists that blocks it. */
export function requestRules(
  requests: BlockedRequest[],
  set: ListSet,
  family: BrowserFamily,
): (FoundRule | undefined)[] {
  const candidates = candidatesFor(
    requests.map(({ url }) => url),
    set,
    family,
  );
  return requests.map((blocked) => {
    const { url, resourceType, documentUrl } = blocked;
    const type = requestTypes[resourceType] ?? (resourceType as RequestType);
    const request = Request.fromRawDetails({
      url,
      type,
      sourceUrl: resourceType === "document" ? url : (documentUrl ?? ""),
    });
    const matching = candidates.filter(({ filter }) => filter.match(request));
    const blocking = matching.filter(({ filter }) => !filter.isException());
    const important = blocking.filter(({ filter }) => filter.isImportant());
    const ordinary = blocking.length < matching.length ? undefined : blocking.find((each) => !important.includes(each));
    const found = important[0] ?? ordinary;
    if (!found) return undefined;
    // No exception outranks an important rule, so that has to be switched off.
    const fix = [
      ...important.map(({ rule }) => `${rule},badfilter`),
      ...(ordinary ? [exceptionFor(asFilter(ordinary.rule), blocked)] : []),
    ];
    return { rule: found.rule, list: found.list, fix: fix.join("\n") };
  });
}
