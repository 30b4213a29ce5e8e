import { nameEndings } from "./secret-names.ts";

const suffix = "[s\\d]?(?:[\\]\\[]\\d{0,3}|%5[BD]\\d{0,3}){0,3}";
const ending = new RegExp(`(?:${nameEndings.join("|")})${suffix}(?=["']?\\s{0,20}[:=]|["'], ?["'])`, "iy");

/** Adds a letter, in either case, to a code for the last three. */
const roll = (letters: number, code: number): number => ((letters << 5) | (code & 31)) & 0x7fff;

// Trying the pattern only where one of its words may start is faster than letting it search.
const starts = new Uint8Array(0x8000);
for (const word of nameEndings) {
  const first = [...(/^[a-z]{2,3}/.exec(word)?.[0] ?? "")].reduce(
    (sofar, letter) => roll(sofar, letter.charCodeAt(0)),
    0,
  );
  if (first >= 1 << 10) starts[first] = 1;
  else starts.fill(1, first << 5, (first + 1) << 5);
}

const nameCharacter = /[\w$[\].%-]/;

function nextStart(text: string, from: number, table: Uint8Array): number {
  let letters = 0;
  for (let at = from, end = text.length; at < end; at++) {
    letters = roll(letters, text.charCodeAt(at));
    if (table[letters] === 1 && at - 2 >= from) return at - 2;
  }
  return -1;
}

/** Visits each name that may be a secret's and has a separator after it. A visit may return where to go on. */
export function eachName(text: string, visit: (start: number, end: number) => number | undefined): void {
  for (let at = nextStart(text, 0, starts); at >= 0; at = nextStart(text, at + 1, starts)) {
    ending.lastIndex = at;
    if (!ending.test(text)) continue;
    const end = ending.lastIndex;
    let start = at;
    while (start > 0 && at - start < 60 && nameCharacter.test(text.charAt(start - 1))) start--;
    at = Math.max(end, visit(start, end) ?? 0) - 1;
  }
}
