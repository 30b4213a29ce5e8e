import { mimeTypeOf } from "../content-type.ts";
import { findSecrets } from "./find-secrets.ts";
import type { KnownSecrets } from "./known-secrets.ts";
import { isSecretName, kindOfName } from "./secret-names.ts";
import { isHarmless, isSecretValue } from "./secret-values.ts";
import { eachMatch, REDACTED, type Syntax } from "./spans.ts";

export { REDACTED };

export interface Redacted {
  text: string;
  /** How many secrets were replaced. */
  count: number;
}

export function redact(text: string, known?: KnownSecrets): string {
  return replaceSecrets(text, "text", known).text;
}

/** For what a page shows its reader. There, a name counts only in a URL: `Password: 8 letters or more` is no field. */
export function redactProse(text: string, known?: KnownSecrets): string {
  return replaceSecrets(text, "prose", known).text;
}

export function redactUrl(url: string, known?: KnownSecrets): string {
  return replaceSecrets(url, "url", known).text;
}

/** Takes a line, `Name: value`. Cookies keep their names and attributes. */
export function redactHeader(line: string, known?: KnownSecrets): string {
  const colon = line.indexOf(":", 1);
  if (colon < 0) return redact(line, known);
  const name = line.slice(0, colon);
  const value = line.slice(colon + 1).trim();
  const hide = (pair: string): string => pair.slice(0, pair.indexOf("=") + 1) + REDACTED;
  if (/^cookie$/i.test(name)) return `${name}: ${value.split(/; */).map(hide).join("; ")}`;
  if (/^set-cookie2?$/i.test(name)) return `${name}: ${value.replace(/^[^;\n]*/gm, hide)}`;
  const isSecret = isSecretName(name)
    ? !isHarmless(value)
    : /(auth|signature)$/i.test(name) || isSecretField(name, value);
  return `${name}: ${isSecret ? REDACTED : redact(value, known)}`;
}

/** Takes text, or bytes with one character for each. */
export function redactBody(body: string, contentType: string, known?: KnownSecrets): Redacted {
  const mimeType = mimeTypeOf(contentType);
  if (/html|svg/.test(mimeType)) return redactMarkup(body, known);
  if (/script|css/.test(mimeType)) return replaceSecrets(body, "script", known);
  // jQuery and curl label JSON as a form unless they are told otherwise.
  const isForm = mimeType === "application/x-www-form-urlencoded" && !/^\s*[[{]/.test(body);
  return replaceSecrets(body, isForm ? "form" : "text", known);
}

/** A copy with every string redacted at any depth, so that a field added later cannot be forgotten. */
export function redactValue<Value>(value: Value, known?: KnownSecrets): Value {
  const copy = (part: unknown, name: string): unknown => {
    if (typeof part === "string") {
      // One of a fixed set of words, which a password may happen to equal.
      if (/^(type|level|method|resourceType|cause|servedBy|direction)$/.test(name) && /^[a-z_]+$/i.test(part))
        return part;
      if (/headers$/i.test(name)) return redactHeader(part, known);
      if (isSecretField(name, part)) return REDACTED;
      return name === "url" ? redactUrl(part, known) : redact(part, known);
    }
    if (Array.isArray(part)) return part.map((item) => copy(item, name));
    if (typeof part !== "object" || !part) return part;
    return Object.fromEntries(Object.entries(part).map(([key, item]) => [key, copy(item, key)]));
  };
  return copy(value, "") as Value;
}

function isSecretField(name: string, value: string): boolean {
  const kind = kindOfName(name);
  return kind !== undefined && isSecretValue(kind, value, "text");
}

function redactMarkup(html: string, known: KnownSecrets | undefined): Redacted {
  const whole = { text: "", count: 0 };
  let copied = 0;
  const add = (to: number, syntax: Syntax): void => {
    const { text, count } = replaceSecrets(html.slice(copied, to), syntax, known);
    whole.text += text;
    whole.count += count;
    copied = to;
  };
  eachMatch(/<(script|style)\b[^<>]*>/gi, html, ({ 0: opening, 1: tag, index }) => {
    add(index + opening.length, "markup");
    const length = html.slice(copied).search(tag?.length === 6 ? /<\/script/i : /<\/style/i);
    add(length < 0 ? html.length : copied + length, "script");
    return copied;
  });
  add(html.length, "markup");
  return whole;
}

function replaceSecrets(source: string, syntax: Syntax, known: KnownSecrets | undefined): Redacted {
  let text = "";
  let count = 0;
  let copied = 0;
  for (const { from, to, quote = "" } of findSecrets(source, syntax, known)) {
    const secret = source.slice(from, to);
    const mask = syntax === "script" ? sameSizeMask(secret, quote !== "") : quote + REDACTED + quote;
    if (mask === secret) continue;
    text += source.slice(copied, from) + mask;
    copied = to;
    count++;
  }
  return { text: text + source.slice(copied), count };
}

/** Keeps the lines and columns that source maps go by, and is valid in a string, in a pattern and as a name. */
function sameSizeMask(secret: string, isNumber: boolean): string {
  if (isNumber) return "0".padEnd(secret.length);
  return secret.replace(/[^\r\n]+/g, (line) => (line.length < 8 ? "" : "REDACTED").padEnd(line.length, "_"));
}
