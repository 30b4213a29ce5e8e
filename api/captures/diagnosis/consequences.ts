import { parseError } from "./bad-json.ts";
import { type Fault, isCosmetic, pathOf } from "./fault.ts";

const importFailed =
  /dynamically imported module|Importing a module script|ChunkLoadError|Loading (CSS )?chunk|Unable to preload/;
const fetchFailed = /Failed to fetch(?! dyn)|NetworkError|Network Error/;
/** Globals that are not named after their files. */
const filesOfGlobals: Record<string, string> = {
  $: "jquery",
  _: "lodash",
  L: "leaflet",
  ga: "analytics",
  fbq: "fbevents",
};

const letters = (text: string): string => text.toLowerCase().replace(/[^a-z\d]/g, "");

/** A ReferenceError may be a typo that has nothing to do with the script, so the script's URL must have the name. */
function isMissedBy(script: string, error: string): boolean {
  const name = /ReferenceError: ([\w$]+) is not defined/.exec(error)?.[1];
  const word = name && letters(Object.hasOwn(filesOfGlobals, name) ? (filesOfGlobals[name] as string) : name);
  return !!word && word.length > 2 && letters(script).includes(word);
}

function explainsError({ cause, type, url = "", evidence, request, logged }: Fault, error: Fault): boolean {
  const text = error.evidence;
  // A page often logs an error that it also throws.
  if (cause === "exception")
    return !logged && !!error.logged && text.includes(evidence.replace(/^Uncaught (\(in promise\) )?/, ""));
  if (cause === "csp" && /Content Security Policy|blocked by CSP/.test(text)) return true;
  if (type === "script" || type === "stylesheet") {
    const isItsSyntax = text.includes("SyntaxError") && !!error.url?.startsWith(url);
    return isItsSyntax || importFailed.test(text) || (type === "script" && isMissedBy(url, text));
  }
  if (type !== "fetch" || cause === "cookie_rejected") return false;
  if (cause === "api_error") return text.includes(evidence.replace(/^\S+ (false, )?/, ""));
  if (cause !== "http_error" && cause !== "auth_required") return fetchFailed.test(text);
  return (
    parseError.test(text) ||
    new RegExp(`\\b${request?.status}\\b`).test(text) ||
    (pathOf(url).length > 1 && text.includes(pathOf(url)))
  );
}

/** Whether `root` is why `other` happened. In doubt it is not, and both are findings. */
export function explains(root: Fault, other: Fault): boolean {
  if (root.leadsTo?.includes(other)) return true;
  if (isCosmetic(root)) return false;
  if (root.cause === "cors" && other.request?.method === "OPTIONS") return root.url === other.url;
  // What a policy refuses is reported after the page has heard of it, and an error may be logged before it is thrown.
  const isLater = other.time >= root.time || /^(csp|mixed_content|exception)$/.test(root.cause);
  return other.cause === "exception" && !other.leadsTo && isLater && explainsError(root, other);
}
