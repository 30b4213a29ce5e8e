// What changes between two runs of one healthy page: ids, times and hashes.
import { REDACTED } from "../../contract/redaction/redact.ts";

const stamp =
  /\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d([.,]\d+)?)?(Z|[+-]\d\d:?\d\d)?|\w{3}, \d\d \w{3} \d{4} [\d:]{8} GMT|\b\d\d:\d\d:\d\d(\.\d+)?\b|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|\b1\d{12}(\d{3})?\b|\b0\.\d{12,}/gi;
const fileHash = /(?<=[./-])[\w-]{8}(?=(\.chunk|\.min)?\.(m?js|css|wasm|woff2?|png|jpe?g|svg|webp|avif)\b)/g;
const timeName =
  /(^|_)(at|ts|time|timestamp|now|took|elapsed|latency|uptime|expires(_in)?|expiry|exp|iat|created|updated|modified|duration_ms|time_ms)$/;
const idName = /(^|_)(ids?|seq|pid)$/;
const tokenName =
  /(^|_)(uuid|guid|nonce|etag|cursor|csrf|xsrf|signature|(request|trace|span|correlation|session)_?id)$/;
const cacheBuster = /^(_+|_?t|v|r|cb|rnd|rand|random|ver|hash|nocache|cache_?bust(er)?|_rsc|dpl)$/i;

const snakeCase = (name: string): string =>
  name
    .replace(/(?<=[a-z\d])(?=[A-Z])/g, "_")
    .replaceAll("-", "_")
    .toLowerCase();

/** A hash or a generated id, as against words with numbers in them, such as `iPhone15ProMax`. */
function isRandom(token: string): boolean {
  if (/^[\da-f]{8,}$/i.test(token)) return /[a-f]/i.test(token) && /\d/.test(token);
  if (token.length < 12 || !/\d|[a-z][A-Z]/.test(token)) return false;
  const runs = token.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  const lettersIn = (parts: string[]): number => parts.join("").replace(/\d/g, "").length;
  const words = runs.filter((run) => run.length >= 3 && /[aeiouy]/i.test(run) && !/[^aeiouy]{5}/i.test(run));
  const isCode = token.split(/[-_]/).every((part) => /^([a-z]*|[A-Z]*)\d*[A-Za-z]{0,2}$/.test(part));
  return !isCode && lettersIn(words) < 0.7 * lettersIn(runs);
}

/** The text with a `*` for each time, hash, random id and secret. */
export function withoutNoise(text: string): string {
  return text
    .replaceAll(REDACTED, "*")
    .replace(stamp, "*")
    .replace(fileHash, (hash) => (/^[A-Z]?[a-z-]+$/.test(hash) && /[^a-f]/.test(hash) ? hash : "*"))
    .replace(/[A-Za-z\d]{8,}/g, (token) => (isRandom(token) ? "*" : token))
    .replace(/[\w-]{16,}/g, (token) => (isRandom(token) ? "*" : token));
}

/** A field whose name and value say that it is an id or a time. `planId: "pro"` and `time: "09:00"` are neither. */
function isNoiseField(name: string, value: string | number): boolean {
  const plain = snakeCase(name);
  if (tokenName.test(plain)) return true;
  if (idName.test(plain)) return /\d/.test(String(value));
  return timeName.test(plain) && /^[\d.]+ ?(ms|s)?$/.test(String(value));
}

/** What is left of a field's value to compare. */
export function steadyPart(name: string, value: string | number): string | number {
  if (isNoiseField(name, value)) return "*";
  if (typeof value === "string") return withoutNoise(value);
  return /^1\d{12}(\d{3})?(\.|$)/.test(String(value)) ? "*" : value;
}

export function isSameValue(name: string, before: string | number, after: string | number): boolean {
  if (steadyPart(name, before) === steadyPart(name, after)) return true;
  if (typeof before !== "string" || typeof after !== "string") return false;
  // Now and then a random id reads like words, but seldom in both runs.
  const areTokens = before.length === after.length && /^[\w-]{8,}$/.test(before) && /^[\w-]+$/.test(after);
  return areTokens && (isRandom(before) || isRandom(after));
}

export function isNoiseParameter(name: string, value: string): boolean {
  const isBuster = cacheBuster.test(name) && (/\d/.test(value) || name.startsWith("_"));
  return isBuster || value === REDACTED || (!idName.test(snakeCase(name)) && steadyPart(name, value) === "*");
}

/** A path with a `*` for all that could be an id or a version, except an API's `v2`. */
export function pathShape(path: string): string {
  return withoutNoise(path).replace(/[^/]+/g, (segment) => {
    if (/^v\d+$/.test(segment)) return segment;
    const isId = /^(\*|[\d.]+)$/.test(segment) || (/^[\w*-]{12,}$/.test(segment) && /[\d*]/.test(segment));
    return isId ? "*" : segment.replace(/\d+/g, "*");
  });
}
