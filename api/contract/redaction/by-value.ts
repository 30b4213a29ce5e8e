import type { KnownSecrets, Needle } from "./known-secrets.ts";
import { type Span, type Syntax, textBefore } from "./spans.ts";

/** This much of a long secret is enough, so one that was cut short is hidden too. It also bounds the cost of a miss. */
const enoughChars = 32;

/** Finds known secrets in one pass, however many there are. */
export function findByValue(text: string, syntax: Syntax, { needles, starts }: KnownSecrets, spans: Span[]): void {
  if (needles.size === 0) return;
  for (let from = starts.next(text, 0); from >= 0; from = starts.next(text, from + 1)) {
    let furthest = 0;
    for (const needle of needles.get(starts.keyAt(text, from)) ?? []) {
      let length = 0;
      while (length < needle.text.length && text.charCodeAt(from + length) === needle.text.charCodeAt(length)) length++;
      if (length < Math.min(needle.text.length, enoughChars)) continue;
      furthest = Math.max(furthest, from + length);
      const span = placed(text, syntax, needle, from, from + length);
      if (span) spans.push(span);
    }
    from = Math.max(from, furthest - enoughChars);
  }
}

function placed(text: string, syntax: Syntax, needle: Needle, from: number, to: number): Span | undefined {
  if (needle.place === "anywhere") return { from, to };
  const before = textBefore(text, from, 40);
  const after = text.slice(to, to + 3);
  switch (needle.place) {
    case "base64":
      return { from: from - Number(/[\w+/-]$/.test(before)), to: to + Number(/^[\w+/-]/.test(after)) };
    case "cookie": {
      const value = from + needle.text.indexOf("=") + 1;
      const alone = /(^|[\s;"'])$/.test(before) && /^($|[\s;"'\\])/.test(after);
      // In code and markup, `theme=dark` is an assignment or an attribute.
      return alone && value < to && syntax !== "script" && syntax !== "markup" ? { from: value, to } : undefined;
    }
    case "word":
      if (syntax === "script") return /["'`]$/.test(before) && /^["'`]/.test(after) ? { from, to } : undefined;
      return /([a-zA-Z\d]|\d\.)$/.test(before) || /^([a-zA-Z\d]|\.\d)/.test(after) ? undefined : { from, to };
    default:
      return syntax !== "script" && isWholeValue(before, after, to - from) ? { from, to } : undefined;
  }
}

function isWholeValue(before: string, after: string, length: number): boolean {
  if (!before && !after) return length > 3;
  if (/((\b|_)(id|type|name|page|limit|offset|size|count|status|role)|[a-z]Id)(=|": ?")$/.test(before)) return false;
  if (/(^|[?&])[^\s=&]+=$/.test(before)) return /^($|[&#])/.test(after);
  return /([:[,]\s*|value=)"$/.test(before) && /^"(?! ?:)/.test(after);
}
