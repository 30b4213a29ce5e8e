import { headerValue } from "../../api/contract/content-type.ts";
import type { PatchRule } from "../../api/contract/operations/patches.ts";
import { parseUrl } from "../../api/contract/sites.ts";
import { utf8Bytes } from "./bytes.ts";
import type { Rule } from "./patch-match.ts";

export function headerParts(line: string): { name: string; value: string } {
  const colon = line.indexOf(":");
  return { name: line.slice(0, colon), value: line.slice(colon + 1).trim() };
}

/** An edit replaces every real header of its name, and one with no value only removes them. */
export function mergeHeaders(real: readonly string[], edits: readonly string[] = []): string[] {
  const nameOf = (line: string): string => headerParts(line).name.toLowerCase();
  const edited = new Set(edits.map(nameOf));
  return [...real.filter((line) => !edited.has(nameOf(line))), ...edits.filter((line) => headerParts(line).value)];
}

/** The real response's headers, edited. It is never to be stored, or the edit would outlast the patch. */
export function editedHeaders(real: readonly string[], { headers, body, find }: PatchRule): string[] {
  const stale = (body ?? find) === undefined ? [] : ["Content-Length:"];
  return mergeHeaders(mergeHeaders(mergeHeaders(real, stale), headers), ["Cache-Control: no-store"]);
}

const typesByUse: Record<string, string> = {
  script: "text/javascript",
  stylesheet: "text/css",
  document: "text/html",
  frame: "text/html",
};

function isJson(text: string): boolean {
  try {
    return typeof JSON.parse(text) === "object";
  } catch {
    return false;
  }
}

export function allowOrigin(requestHeaders: readonly string[]): string[] {
  const origin = headerValue(requestHeaders, "origin");
  return origin ? [`Access-Control-Allow-Origin: ${origin}`, "Access-Control-Allow-Credentials: true"] : [];
}

/** The headers of a response that a patch makes up: a type that suits it, and leave for the page to read it. */
export function madeHeaders(rule: Rule, use: string, requestHeaders: readonly string[]): string[] {
  if (rule.recorded) return editedHeaders([], rule);
  const isBinary = rule.bodyEncoding === "base64";
  const type =
    typesByUse[use] ??
    (isBinary ? "application/octet-stream" : isJson(rule.body ?? "") ? "application/json" : "text/plain");
  const cors = allowOrigin(requestHeaders);
  const exposed =
    cors.length > 0 && rule.headers
      ? [`Access-Control-Expose-Headers: ${rule.headers.map((line) => headerParts(line).name).join(", ")}`]
      : [];
  return editedHeaders([`Content-Type: ${type}${isBinary ? "" : "; charset=utf-8"}`, ...cors, ...exposed], rule);
}

export const noResponseNote = "A request that got no response could not have it edited.";
export const socketNote = "A WebSocket cannot be answered or redirected, so it was cancelled.";
export const workerNote = "A request of a shared worker or a service worker cannot be answered, so it was cancelled.";
export const authorizationNote =
  "A request that is redirected to another origin loses its Authorization. An `edit` patch for the new URL can set it.";
export const redirectNote = "A redirect has no body to edit. Match the URL that it leads to.";

export function editsResponse({ action, status, headers, body, find }: PatchRule): boolean {
  return action === "edit" && (status ?? headers ?? body ?? find) !== undefined;
}

/** The browser follows such a response, and the edited body never reaches the page. */
export function losesBody(rule: PatchRule, status: number, real: readonly string[]): boolean {
  return (
    (rule.body ?? rule.find) !== undefined &&
    Math.floor(status / 100) === 3 &&
    headerValue(real, "location") !== undefined
  );
}

/** The rule's `body`, one character for each byte. */
export function bodyBytes({ body, bodyEncoding }: PatchRule): string | undefined {
  return body && (bodyEncoding === "base64" ? atob(body) : utf8Bytes(body));
}

export const notFoundNote = "A response did not hold the text to find, so its body was left as it was.";
export const unsearchedNote = "A response that is a stream or is too large was not searched, and was left as it was.";

export function isEndless(headers: readonly string[]): boolean {
  return /event-stream|mixed-replace/i.test(headerValue(headers, "content-type") ?? "");
}

/** A body's bytes with every `find` replaced, or nothing if it has none. */
export function replacedIn(bytes: string, { find = "", replace = "" }: PatchRule): string | undefined {
  const parts = bytes.split(utf8Bytes(find));
  return parts.length > 1 ? parts.join(utf8Bytes(replace)) : undefined;
}

/** Where a recorded response redirects the request for `url`. */
export function recordedRedirect({ recorded, status = 200, headers }: Rule, url: string): string | undefined {
  const location = recorded && /^30[12378]$/.test(String(status)) && headerValue(headers, "location");
  return location && URL.canParse(location, url) ? new URL(location, url).href : undefined;
}

/** Whether CORS lets a document read a recorded response. */
export function mayRead({ recorded, headers }: Rule, url: string, documentUrl: string): boolean {
  const origin = parseUrl(documentUrl)?.origin;
  const allowed = [parseUrl(url)?.origin, headerValue(headers, "access-control-allow-origin")];
  return !recorded || allowed.includes("*") || (!!origin && allowed.includes(origin));
}
