import { mimeTypeOf } from "../content-type.ts";
import { isSecretName, isSecretParameter, secretStems } from "./secret-names.ts";

// Every pattern here takes linear time, because pages choose the text. They name only ASCII, so a body can be
// redacted as a string of bytes, in its own charset.

export const REDACTED = "[redacted]";

/** In `source` (scripts and markup), `token=x` outside a URL is code and not data. In a `form`, only `&` ends a value. */
type Kind = "text" | "source" | "form";

interface Span {
  from: number;
  to: number;
  quote?: string;
}

const maxNesting = 3;
const harmless = /^(|true|false|null|include|omit|same-origin)$/;

export function redact(text: string, kind: Kind = "text", nesting = 0): string {
  let clean = redactFields(text, kind)
    .replace(/(\/\/[^ \t\r\n/:@"'<>]{0,256}:)[^ \t\r\n/@"'<>]{1,256}@/g, `$1${REDACTED}@`)
    .replace(/\bBearer [\w.~+/=-]{16,}/g, `Bearer ${REDACTED}`)
    .replace(/<(input|meta)\b[^<>]*>?/gi, redactTag)
    .replace(
      /(["']name["']: ?["']([^"']{1,100})["'], ?["']value["']: ?")((?:[^"\\]|\\.){1,10000})/g,
      (pair, start, name) => (isSecretName(name) ? start + REDACTED : pair),
    );
  clean = clean.replace(
    /("value": ?")(?:[^"\\]|\\.){1,10000}(", ?"name": ?"([^"]{1,100})")/g,
    (pair, start, end, name) => (isSecretName(name) ? start + REDACTED + end : pair),
  );
  if (nesting < maxNesting && /%(3D|22|25)/i.test(clean)) {
    clean = clean.replace(/(?<==)[^&?#= \t\r\n"'<>\\]{8,}/g, (value) => redactEncoded(value, nesting + 1));
  }
  return clean;
}

export function redactBody(body: string, contentType: string): string {
  const mimeType = mimeTypeOf(contentType);
  if (mimeType === "application/x-www-form-urlencoded") return redact(body, "form");
  if (mimeType.startsWith("multipart/")) return redact(redactParts(body));
  return redact(body, /script|html|css/.test(mimeType) ? "source" : "text");
}

/** Redacts fields that are secret on this page whatever they are called, in a URL, a form or JSON. */
export function redactNamed(text: string, names: ReadonlySet<string>): string {
  if (names.size === 0) return text;
  const isNamed = (encoded: string): boolean => names.has([...new URLSearchParams(encoded).keys()][0] ?? "");
  return redactParts(text, (name) => names.has(name))
    .replace(/(?<=^|[?&])([^=&?#\s]{1,200})=[^&#\s]+/g, (pair, name) => (isNamed(name) ? `${name}=${REDACTED}` : pair))
    .replace(/("([^"\\]{1,200})": ?")(?:[^"\\]|\\.){1,10000}/g, (pair, start, name) =>
      names.has(name) ? start + REDACTED : pair,
    );
}

export function redactHeader(line: string): string {
  const colon = line.indexOf(":", 1);
  const name = line.slice(0, colon);
  const value = line.slice(colon + 1).trim();
  const hide = (pair: string): string => pair.slice(0, pair.indexOf("=") + 1) + REDACTED;
  if (/^cookie$/i.test(name)) return `${name}: ${value.split(/; */).map(hide).join("; ")}`;
  if (/^set-cookie2?$/i.test(name)) return `${name}: ${value.replace(/^[^;\n]*/gm, hide)}`;
  return `${name}: ${isSecretName(name) && !harmless.test(value) ? REDACTED : redact(value)}`;
}

function redactFields(text: string, kind: Kind): string {
  const stems = new RegExp(secretStems);
  let clean = "";
  let copied = 0;
  for (let stem = stems.exec(text); stem; stem = stems.exec(text)) {
    let start = stem.index;
    while (start > Math.max(copied, stem.index - 100) && /[\w$-]/.test(text[start - 1] as string)) start--;
    const end = stem.index + matchAt(/(?:[\w$[\]-]|%5[BD]){1,200}/iy, text, stem.index).length;
    const span = secretValue(text, start, end, kind);
    stems.lastIndex = Math.max(end, span?.to ?? 0);
    if (!span || harmless.test(text.slice(span.from, span.to))) continue;
    clean += text.slice(copied, span.from) + (span.quote ?? "") + REDACTED + (span.quote ?? "");
    copied = span.to;
  }
  return clean + text.slice(copied);
}

function matchAt(pattern: RegExp, text: string, index: number): string {
  pattern.lastIndex = index;
  return pattern.exec(text)?.[0] ?? "";
}

/** Where the value is, if the name from `start` to `end` is a secret's. */
function secretValue(text: string, start: number, end: number, kind: Kind): Span | undefined {
  if (!/["'\\&:=> \t]/.test(text[end] ?? "")) return undefined;
  const name = text
    .slice(start, end)
    .replace(/%5[BD]/gi, "[")
    .replace(/^(u0026|5B)/i, "");
  const inUrl = /[?&#]$|&amp;$|\\$/.test(text.slice(Math.max(0, start - 5), start));
  if (text[end] === "=" && text[end + 1] !== "=" && (inUrl || kind !== "source")) {
    const value = matchAt(kind === "form" ? /[^&]*/y : /[^&# \t\r\n"'`<>\\]*/y, text, end + 1);
    const span = { from: end + 1, to: end + 1 + value.length };
    if (value || inUrl) return isSecretParameter(name, value) ? span : undefined;
  }
  if (!isSecretName(name)) return undefined;
  if (text[end] === ">" && /[<:]/.test(text[start - 1] ?? "")) {
    return { from: end + 1, to: end + 1 + matchAt(/[^<]*/y, text, end + 1).length };
  }
  const keyQuote = matchAt(/\\{0,7}["']|&quot;/y, text, end);
  const before = text[start - 1 - keyQuote.length];
  // In code, `x ? "password" : "text"` is no field.
  if (keyQuote && kind === "source" && /\? ?$/.test(text.slice(Math.max(0, start - 3), start - 1))) return undefined;
  const separator =
    matchAt(keyQuote ? /[ \t\r\n]{0,200}:[ \t\r\n]{0,200}| => /y : / ?[:=] ?/y, text, end + keyQuote.length) ||
    // A pair, as a list of headers has them.
    (keyQuote && before === "[" && kind !== "source"
      ? matchAt(/, ?(?="(?:[^"\\]|\\.){0,10000}"\])/y, text, end + keyQuote.length)
      : "");
  if (!separator) return undefined;
  const from = end + keyQuote.length + separator.length;
  const quote = matchAt(/\\{0,7}["']|&quot;/y, text, from);
  if (quote) return { from: from + quote.length, to: closingQuote(text, from + quote.length, quote) };
  if (!keyQuote) {
    const bare = kind !== "source" && separator === ": " ? matchAt(/[^\r\n"\\]*/y, text, from) : "";
    // A line of headers or YAML. Elsewhere this is prose, as in "Unexpected token: }".
    return bare && /^[ \t]*$/.test(lineBefore(text, start)) ? { from, to: from + bare.length } : undefined;
  }
  // `tokens` is as often a count or a list of things, whose own fields are looked at in turn.
  if (/tokens$/i.test(name) && matchAt(/\d|\[\s{0,200}[{\]]/y, text, from)) return undefined;
  const nested = text[from] === "{" || text[from] === "[";
  const to = nested ? closingBracket(text, from, keyQuote) : from + matchAt(/-?\d[\d.e+-]*/iy, text, from).length;
  return { from, to, quote: keyQuote };
}

function lineBefore(text: string, index: number): string {
  const near = text.slice(Math.max(0, index - 40), index);
  return near.slice(near.lastIndexOf("\n") + 1);
}

/** JSON inside a JSON string has `\"` for its quotes, and `\\\"` for quotes within those. */
function closingQuote(text: string, from: number, quote: string): number {
  const depth = quote === "&quot;" ? 0 : quote.length - 1;
  const mark = quote.slice(depth);
  for (let at = text.indexOf(mark, from); at >= 0; at = text.indexOf(mark, at + 1)) {
    let slashes = 0;
    while (at - slashes > from && text[at - slashes - 1] === "\\") slashes++;
    if (slashes % (2 * depth + 2) === depth) return at - depth;
  }
  return text.length;
}

function closingBracket(text: string, from: number, quote: string): number {
  let open = 0;
  for (let at = from; at < text.length; at++) {
    if (text.startsWith(quote, at)) at = closingQuote(text, at + quote.length, quote) + quote.length - 1;
    else if (text[at] === "{" || text[at] === "[") open++;
    else if ((text[at] === "}" || text[at] === "]") && --open === 0) return at + 1;
  }
  return text.length;
}

/** A URL or JSON inside a parameter. */
function redactEncoded(value: string, nesting: number): string {
  if (!/%(3D|22|25)/i.test(value)) return value;
  const decoded = value.replace(/%([0-7][\da-f])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  const clean = redact(decoded, "text", nesting);
  if (clean === decoded) return value;
  const encode = (part: string): string =>
    part.replace(/[ "#&'/:<=>?{},\\]/g, (c) => `%${c.charCodeAt(0).toString(16).toUpperCase()}`);
  return clean.split(REDACTED).map(encode).join(REDACTED);
}

function redactTag(tag: string): string {
  const names = Array.from(
    tag.matchAll(/[ \t\r\n](?:name|id|type|autocomplete|property)=\\?["']?([^ \t\r\n"'>\\]*)/gi),
  );
  if (!names.some(([, name = ""]) => isSecretName(name))) return tag;
  return tag.replace(
    /([ \t\r\n](?:value|content)=)(?:(\\?")[^"]+?(?=\\?"|$)|(')[^']+|[^ \t\r\n"'>\\]+)/gi,
    (_, start, double = "", single = "") => start + double + single + REDACTED,
  );
}

function redactParts(body: string, isSecret = isSecretName): string {
  const boundary = /^--[^\r\n]+/.exec(body)?.[0];
  if (!boundary) return body;
  const redactPart = (part: string): string => {
    const headEnd = part.indexOf("\r\n\r\n");
    const name = /; name="([^"]*)"/i.exec(part.slice(0, Math.max(0, headEnd)))?.[1];
    return name && isSecret(name) ? `${part.slice(0, headEnd)}\r\n\r\n${REDACTED}\r\n` : part;
  };
  return body.split(boundary).map(redactPart).join(boundary);
}
