import { isEscaped } from "./quotes.ts";
import { eachMatch, type Span } from "./spans.ts";

interface Encoding {
  pattern: RegExp;
  decode(sequence: string): string;
  encodeQuote(quote: string): string;
}

const fromHex = (digits: string): string => String.fromCharCode(Number.parseInt(digits, 16));
const entities: Record<string, string> = { quot: '"', amp: "&", lt: "<", gt: ">", apos: "'", nbsp: "\xa0" };
const controls: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f" };

const html: Encoding = {
  pattern: /&(?:quot|amp|lt|gt|apos|nbsp|#\d{1,6}|#[xX][\da-fA-F]{1,5});/g,
  decode: (sequence) => entities[sequence.slice(1, -1)] ?? String.fromCodePoint(Number(`0${sequence.slice(2, -1)}`)),
  encodeQuote: (quote) => quote.replace("&", "&amp;").replace('"', "&quot;"),
};
const backslash: Encoding = {
  pattern: /\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|["'\\/bfnrt])/g,
  decode: (sequence) =>
    sequence.length > 2 ? fromHex(sequence.slice(2)) : (controls[sequence.charAt(1)] ?? sequence.charAt(1)),
  encodeQuote: (quote) => JSON.stringify(quote).slice(1, -1),
};
const percent: Encoding = {
  pattern: /%[\da-fA-F]{2}/g,
  decode: (sequence) => fromHex(sequence.slice(1)),
  encodeQuote: encodeURIComponent,
};

const anyEscape = new RegExp([html, backslash, percent].map(({ pattern }) => pattern.source).join("|"), "g");

/** An outer layer of percent-encoding leaves no `&` or `\` to be seen, and one of backslashes leaves no stray `\`. */
function outerEncoding(encoded: string): Encoding | undefined {
  const has = ({ pattern }: Encoding): boolean => encoded.search(pattern) >= 0;
  const hasEntities = encoded.includes("&") && has(html);
  if (!has(backslash)) return hasEntities ? html : has(percent) ? percent : undefined;
  return hasEntities && encoded.replace(backslash.pattern, "").includes("\\") ? html : backslash;
}

export interface Decoded {
  text: string;
  /** Where spans of the decoded text, in order and apart, are in the encoded one. */
  locate(spans: Span[]): Span[];
}

/** Takes off one layer of HTML entities, backslash escapes or percent-encoding, if there is one. */
export function decodeLayer(encoded: string): Decoded | undefined {
  const encoding = outerEncoding(encoded);
  if (!encoding) return undefined;
  const { pattern, decode, encodeQuote } = encoding;
  const locate = (spans: Span[]): Span[] => {
    const edges = spans.flatMap(({ from, to }) => [from, to]);
    let shift = 0;
    let next = 0;
    const shiftUpTo = (index: number): void => {
      for (; next < edges.length && (edges[next] as number) + shift <= index; next++)
        edges[next] = (edges[next] as number) + shift;
    };
    eachMatch(pattern, encoded, ({ 0: sequence, index }) => {
      shiftUpTo(index);
      shift += sequence.length - decode(sequence).length;
    });
    shiftUpTo(Number.POSITIVE_INFINITY);
    return spans.map(({ quote }, at) => ({
      from: edges[2 * at] as number,
      to: edges[2 * at + 1] as number,
      quote: quote && encodeQuote(quote),
    }));
  };
  return { text: encoded.replace(pattern, decode), locate };
}

/**
 * Visits each stretch that holds an escape. A stretch ends at a quote or with its line, so whatever is replaced in
 * it leaves the string around it whole. `allQuotes` ends it at JavaScript's other two quotes as well.
 */
export function eachEscapedStretch(text: string, allQuotes: boolean, visit: (from: number, to: number) => void): void {
  const isEdge = (at: number): boolean => {
    const code = text.charCodeAt(at);
    return code === 10 || ((code === 34 || (allQuotes && (code === 39 || code === 96))) && !isEscaped(text, at));
  };
  eachMatch(anyEscape, text, ({ index }) => {
    let [from, to] = [index, index + 1];
    while (from > 0 && !isEdge(from - 1)) from--;
    while (to < text.length && !isEdge(to)) to++;
    visit(from, to);
    return to;
  });
}
