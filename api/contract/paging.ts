export interface TextPage {
  text: string;
  truncated: boolean;
  nextOffset?: number;
  totalChars: number;
}

/** The index at or just before `end` at which `text` can be cut without halving a surrogate pair. */
export function cutPoint(text: string, end: number): number {
  return (text.codePointAt(end - 1) ?? 0) > 0xffff ? end - 1 : end;
}

export function clip(text: string, maxChars: number): string {
  return text.slice(0, cutPoint(text, maxChars));
}

/** Clips a text. `totalChars` is its whole length, and is there only if something was cut off. */
export function clipWithTotal(text: string, maxChars: number): { text: string; totalChars?: number } {
  return text.length > maxChars ? { text: clip(text, maxChars), totalChars: text.length } : { text };
}

/** For a label or a message, where an ellipsis is mark enough. */
export function shorten(text: string, maxChars: number): string {
  return text.length > maxChars ? `${clip(text, maxChars - 1)}…` : text;
}

export function pageOf(whole: string, { offset, maxChars }: { offset: number; maxChars: number }): TextPage {
  const cut = cutPoint(whole, offset + maxChars);
  const end = cut > offset ? cut : offset + 2;
  const truncated = end < whole.length;
  return { text: whole.slice(offset, end), truncated, ...(truncated && { nextOffset: end }), totalChars: whole.length };
}
