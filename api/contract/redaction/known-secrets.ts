import { decodeLayer } from "./escapes.ts";
import { isHarmless, looksRandom } from "./secret-values.ts";
import { WordStarts } from "./word-starts.ts";

/**
 * One spelling of a secret, and where it counts. The more ordinary a value, the more it must stand alone: as a `word`,
 * or as the whole `value` of a field. A `cookie` is a `name=value` pair, and `base64` shares bits with its neighbours.
 */
export interface Needle {
  text: string;
  place: "anywhere" | "base64" | "word" | "value" | "cookie";
}

export interface KnownSecrets {
  readonly names: ReadonlySet<string>;
  /** Matches one of `names` as a parameter or as a key in JSON. */
  readonly namePattern: RegExp | undefined;
  /** The needles, by their key in `starts`. */
  readonly needles: ReadonlyMap<number, Needle[]>;
  readonly starts: WordStarts;
  /** Whether a needle holds an apostrophe or a backtick. */
  readonly hasQuotes: boolean;
}

export interface PageSecrets {
  /** What password, card, one-time-code and recovery fields hold. */
  values?: Iterable<string>;
  /** `name=value` pairs. */
  cookies?: Iterable<string>;
  /** What the secret fields are called. */
  names?: Iterable<string>;
}

const ordinary = /^(password|secret|username|default|example|testing|welcome|[a-z]{2}[-_][a-z]{2})$/i;

/** Compiles what is known to be secret on a page. Build it once, and give it to any number of calls. */
export function knownSecrets({ values = [], cookies = [], names = [] }: PageSecrets): KnownSecrets {
  const all: Needle[] = [];
  for (const value of new Set(values)) {
    if (!isHarmless(value) && !/^[a-z]{2}-[A-Z]{2}$/.test(value)) all.push(...needlesOf(value, placeOf(value)));
  }
  for (const cookie of new Set(cookies)) {
    const pair = cookie.trim();
    const value = pair.slice(pair.indexOf("=") + 1).replace(/^"(.*)"$/, "$1");
    if (value && pair.includes("=")) all.push({ text: pair, place: "cookie" });
    const plain = decodeLayer(value)?.text ?? value;
    if (looksRandom(plain, 12) && !/^\d{4}-\d\d-\d\d/.test(plain)) all.push(...needlesOf(value, "anywhere"));
  }

  const needles = new Map<number, Needle[]>();
  const starts = new WordStarts();
  for (const needle of all.filter(({ text }) => text.length >= 3)) {
    const key = starts.add(needle.text);
    if (!needles.get(key)?.push(needle)) needles.set(key, [needle]);
  }
  const fieldNames = new Set([...names].filter(Boolean));
  const hasQuotes = all.some(({ text }) => /['`]/.test(text));
  return { names: fieldNames, namePattern: patternOf(fieldNames), needles, starts, hasQuotes };
}

function placeOf(value: string): Needle["place"] {
  if (value.length < 6 || ordinary.test(value)) return "value";
  return value.length < 8 || /^(\d+|[a-zA-Z]{1,11})$/.test(value) ? "word" : "anywhere";
}

/** Escapes are taken off the text before it is searched, so these are only the spellings that this leaves. */
function needlesOf(value: string, place: Needle["place"]): Needle[] {
  const bytes = utf8(value);
  const plain = new Set([value, bytes, value.trim()]);
  if (/^[\d -]{12,}$/.test(value)) plain.add(value.replace(/\D/g, ""));
  // What looks like an escape in the secret comes off with the others, and a backslash at its end joins what follows.
  for (const text of [value, bytes]) {
    for (const each of [decodeLayer(text)?.text ?? "", text.replace(/^\\{1,9}|\\{1,9}$/g, "")])
      if (each.length >= 6) plain.add(each);
  }
  for (const text of [...plain]) {
    const sent = text.replace(/\r?\n/g, "\r\n");
    const inHtml = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
    for (const each of [sent, sent.replaceAll(" ", "+"), text.replaceAll(" ", "+"), inHtml]) plain.add(each);
  }
  const needles = Array.from(plain, (text): Needle => ({ text, place }));
  if (bytes.length < 6 || place === "value") return needles;

  const hex = Array.from(bytes, (byte) => byte.charCodeAt(0).toString(16).padStart(2, "0")).join("");
  for (const text of new Set([hex, hex.toUpperCase()])) needles.push({ text, place: "anywhere" });
  for (const lead of [0, 1, 2]) {
    // Only the characters that depend on nothing before or after the secret.
    const own = btoa("\0".repeat(lead) + bytes).slice(lead && lead + 1, Math.floor(((lead + bytes.length) * 4) / 3));
    for (const text of new Set([own, own.replaceAll("+", "-").replaceAll("/", "_")]))
      needles.push({ text, place: "base64" });
  }
  return needles;
}

function utf8(text: string): string {
  return Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join("");
}

function patternOf(names: ReadonlySet<string>): RegExp | undefined {
  if (names.size === 0) return undefined;
  const spellings = [...names].flatMap((name) => [
    name,
    utf8(name),
    String(new URLSearchParams([[name, ""]])).slice(0, -1),
  ]);
  const any = [...new Set(spellings)].map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  return new RegExp(`(?<=^|[?&"])(?:${any})(?==|" ?:)`, "g");
}
