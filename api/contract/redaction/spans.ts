export const REDACTED = "[redacted]";

/** What a text is. It decides where a value ends, and how sure a rule must be: most of a script is not data. */
export type Syntax = "text" | "prose" | "url" | "form" | "markup" | "script";

/** Where a secret is. */
export interface Span {
  from: number;
  to: number;
  /** Set for a number in JSON: the quote that its replacement needs, escaped for its depth. */
  quote?: string;
}

/** What the sticky `pattern` matches at `index`, or "". */
export function matchAt(pattern: RegExp, text: string, index: number): string {
  pattern.lastIndex = index;
  return pattern.test(text) ? text.slice(index, pattern.lastIndex) : "";
}

/** Visits each match of a global `pattern`. A visit may return where to go on, so that no stretch is read twice. */
export function eachMatch(pattern: RegExp, text: string, visit: (match: RegExpExecArray) => unknown): void {
  for (let at = 0; ; ) {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (!match) return;
    const next = visit(match);
    at = Math.max(match.index + match[0].length, typeof next === "number" ? next : 0);
  }
}

export function textBefore(text: string, index: number, chars: number): string {
  return text.slice(Math.max(0, index - chars), index);
}

/** In order, and with those that overlap joined. */
export function merged(spans: Span[]): Span[] {
  const joined: Span[] = [];
  for (const span of spans.sort((a, b) => a.from - b.from || b.to - a.to)) {
    const last = joined.at(-1);
    if (!last || span.from >= last.to) joined.push(span);
    else if (span.to > last.to) last.to = span.to;
    else if (span.from === last.from && span.to === last.to) last.quote ??= span.quote;
  }
  return joined;
}
