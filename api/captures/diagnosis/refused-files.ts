// Scripts and stylesheets that arrive, and that the browser then will not use, or that have nothing in them.
import { createHash } from "node:crypto";
import { headerValue, mimeTypeOf } from "../../contract/content-type.ts";
import type { PageFile, PageState } from "../../contract/page-state.ts";
import { shorten } from "../../contract/paging.ts";
import { parseUrl } from "../../contract/sites.ts";
import type { FoldedRequest } from "../request-fold.ts";
import { type Fault, faultOf, pathOf } from "./fault.ts";
import type { Judged, StoredRequests } from "./stored.ts";

export const fallbackPage = {
  explanation: "The server sent a web page in its place, as it may for any unknown path.",
  next: "Check that this path is right, and that the server has it.",
};

const typeOf = ({ response }: FoldedRequest): string =>
  mimeTypeOf(headerValue(response?.headers, "content-type") ?? "");

export function hasDoubtfulType(folded: FoldedRequest): boolean {
  const { resourceType } = folded.request;
  if (resourceType !== "script" && resourceType !== "stylesheet") return false;
  const type = typeOf(folded);
  // A module can import JSON, CSS and WebAssembly.
  return !!type && !(resourceType === "script" ? /(java|ecma|j|live)script|json|css|wasm/ : /^text\/css$/).test(type);
}

/** A classic script runs whatever its type, but for a few. A module and a stylesheet must have their own. */
function isRefused(folded: FoldedRequest, page: PageState | undefined): boolean {
  const { request, response, refusal } = folded;
  if (refusal === "wrong_type" || headerValue(response?.headers, "x-content-type-options") === "nosniff") return true;
  if (request.resourceType === "stylesheet") return page?.quirks === false;
  const element = page?.files.find(({ url }) => url === request.url);
  const isModule = element ? element.isModule : !!page && headerValue(request.headers, "sec-fetch-mode") === "cors";
  return isModule || /^(image|audio|video)\/|^text\/csv/.test(typeOf(folded));
}

export function wrongTypes(doubtful: FoldedRequest[], stored: StoredRequests, page: PageState | undefined): Fault[] {
  return doubtful.flatMap((folded) => {
    if (folded.cause === "cors") return [];
    const type = typeOf(folded);
    const start = stored.body(folded.row)?.toString("utf8", 0, 200);
    const isMarkup = /^\s*<(?!!--)/.test(start ?? "");
    if (!isMarkup && !isRefused(folded, page)) return [];
    const isPage = type === "text/html" && (isMarkup || !start);
    return { ...faultOf(folded, "wrong_type", `served as ${type}`), ...(isPage && fallbackPage) };
  });
}

/** A browser checks only the hashes of the strongest kind that the attribute has. */
function whyNotIntact({ integrity }: PageFile, body: Buffer): string | undefined {
  const hashes = Array.from(integrity.matchAll(/(sha(?:256|384|512))-([\w+/-]+)/g));
  const algorithm = hashes
    .map(([, name]) => name as string)
    .sort()
    .at(-1);
  if (!algorithm) return undefined;
  const actual = createHash(algorithm).update(body).digest();
  const matches = hashes.some(([, , hash = ""]) => actual.equals(Buffer.from(hash, "base64")));
  return matches ? undefined : `its hash is ${algorithm}-${actual.toString("base64")}`;
}

/** Chromium reports these itself. Firefox does not, but it gives the very bytes that it checked. */
export function failedIntegrity(stored: StoredRequests, page: PageState | undefined): Judged {
  const files = new Map(page?.files.filter(({ integrity }) => integrity).map((file) => [file.url, file]));
  if (!page?.isFirefox || files.size === 0) return { faults: [], blindSpots: [] };
  const newest = new Map(stored.succeeded().map((row) => [stored.index.url(row), row]));
  const faults: Fault[] = [];
  let unchecked = 0;
  for (const [url, file] of files) {
    const row = newest.get(url);
    const end = row === undefined ? undefined : stored.index.exchange(row).end;
    const isWhole = end?.type === "response_body" && !end.body.redacted && !end.body.truncated;
    const body = isWhole ? stored.body(row) : undefined;
    const origin = file.origin ?? parseUrl(page.url)?.origin;
    const isUnreadable = !file.crossOrigin && !file.isModule && parseUrl(url)?.origin !== origin;
    const why = isUnreadable ? "it is from another origin, and has no crossorigin" : body && whyNotIntact(file, body);
    if (why && row !== undefined) faults.push(stored.fault(row, "integrity", why));
    else if (!body) unchecked++;
  }
  return { faults, blindSpots: unchecked > 0 ? [`Integrity hashes not checked: ${unchecked}.`] : [] };
}

const emptyFile = { explanation: "The server sent it with nothing in it.", next: "Check the build that makes it." };
const emptyNamed = 3;

/** Many a healthy site has an empty file, so one is a fault only where the page shows that something is missing. */
export function emptyFiles(stored: StoredRequests, page: PageState | undefined, others: Fault[]): Judged {
  const { index } = stored;
  const { type, size, status } = index.columns;
  const files = stored.succeeded().filter((row) => type.get(row) === "script" || type.get(row) === "stylesheet");
  const isEmpty = (row: number): boolean => {
    if (size.get(row) || status.get(row) !== 200) return false;
    const length = headerValue(index.exchange(row).response?.headers, "content-length");
    return length ? length === "0" : stored.wholeText(row) === "";
  };
  const empty = new Set(files.filter((row) => isEmpty(row) && !others.some(({ url }) => url === index.url(row))));
  const leadsTo = others.filter(
    ({ cause, evidence }) => cause === "exception" && /ReferenceError|provide an export/.test(evidence),
  );
  const isMissed = (row: number): boolean =>
    type.get(row) === "script"
      ? leadsTo.length > 0 || (!!page?.blank && others.length === 0)
      : files.every((other) => type.get(other) === "script" || empty.has(other));
  const faults = [...empty].filter(isMissed).map((row) => ({
    ...stored.fault(row, "wrong_type", "it is empty"),
    ...emptyFile,
    ...(type.get(row) === "script" && { leadsTo }),
  }));
  const doubtful = [...empty].filter((row) => !isMissed(row)).map((row) => shorten(pathOf(index.url(row)), 100));
  const more = doubtful.length > emptyNamed ? ` and ${doubtful.length - emptyNamed} more` : "";
  const named = `Files that came empty, which the page may need: ${doubtful.slice(0, emptyNamed).join(", ")}${more}.`;
  return { faults, blindSpots: doubtful.length > 0 ? [named] : [] };
}
