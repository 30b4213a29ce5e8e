import { matchAt, type Span, textBefore } from "./spans.ts";

/** Tells whether an index is inside a string on its line. It reads the text once, so ask in rising order. */
export function stringTracker(text: string, quote = '"'): (index: number) => boolean {
  let at = 0;
  let inside = false;
  return (index) => {
    for (; at < index; at++) {
      const char = text[at];
      if (char === "\\") at++;
      else if (char === quote) inside = !inside;
      else if (char === "\n") inside = false;
    }
    return inside;
  };
}

/** Where the string that opens at `open` ends: at its closing quote or, without one, with its line. */
export function stringEnd(text: string, open: number): number {
  const quote = text[open];
  let at = open + 1;
  while (at < text.length && text[at] !== quote && text[at] !== "\n") at += text[at] === "\\" ? 2 : 1;
  return Math.min(at, text.length);
}

export function isEscaped(text: string, index: number): boolean {
  let at = index;
  while (text[at - 1] === "\\") at--;
  return (index - at) % 2 === 1;
}

/** Widens spans, given in order, so that none takes half of an escape or of a number in JSON. */
export function keepSyntax(text: string, spans: Span[]): void {
  const inString = stringTracker(text);
  const escapeAround = (index: number): number => {
    const begun = /\\(?:u[\da-f]{0,3})?$/i.exec(textBefore(text, index, 5))?.[0].length;
    return begun && !isEscaped(text, index - begun) ? index - begun : -1;
  };
  for (const span of spans) {
    const [first, last] = [escapeAround(span.from), escapeAround(span.to)];
    if (first >= 0) span.from = first;
    if (last >= 0) span.to = Math.max(span.to, last + matchAt(/\\(?:u[\da-f]{4}|["\\/bfnrt])/iy, text, last).length);
    if (!/^[\d.-]+$/.test(text.slice(span.from, span.to)) || inString(span.from)) continue;
    const head = /(?:"\s*:|[[,])\s*([\d.-]*)$/.exec(textBefore(text, span.from, 80))?.[1];
    const tail = matchAt(/[\d.e+-]{0,40}/iy, text, span.to);
    if (head === undefined || !matchAt(/\s{0,80}[,\]}]/y, text, span.to + tail.length)) continue;
    Object.assign(span, { from: span.from - head.length, to: span.to + tail.length, quote: '"' });
  }
}
