import { nameEndings } from "./secret-names.ts";
import { WordStarts } from "./word-starts.ts";

const suffix = "[s\\d]?(?:[\\]\\[]\\d{0,3}|%5[BD]\\d{0,3}){0,3}";
const ending = new RegExp(`(?:${nameEndings.join("|")})${suffix}(?=["']?\\s{0,20}[:=]|["'], ?["'])`, "iy");

const starts = new WordStarts(true);
for (const word of nameEndings) starts.add(word.replace(/[^a-z].*/, ""));

const nameCharacter = /[\w$[\].%-]/;

/** Visits each name that may be a secret's and has a separator after it. A visit may return where to go on. */
export function eachName(text: string, visit: (start: number, end: number) => number | undefined): void {
  for (let at = starts.next(text, 0); at >= 0; at = starts.next(text, at + 1)) {
    ending.lastIndex = at;
    if (!ending.test(text)) continue;
    const end = ending.lastIndex;
    let start = at;
    while (start > 0 && at - start < 60 && nameCharacter.test(text.charAt(start - 1))) start--;
    at = Math.max(end, visit(start, end) ?? 0) - 1;
  }
}
