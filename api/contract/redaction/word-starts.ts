/**
 * Finds where any of many words may start, in one pass, by a table of their first three characters. It is much faster
 * than a pattern with as many alternatives, and sometimes wrong: check each place that it gives.
 */
export class WordStarts {
  private readonly table = new Uint8Array(0x8000);

  /** With `anyCase`, only the low five bits of a character count, which are the same for `a` and `A`. */
  constructor(private readonly anyCase = false) {}

  /** A word of two characters may have any third. Returns the word's `keyAt`. */
  add(word: string): number {
    const key = this.keyAt(word, 0);
    if (word.length > 2) this.table[key] = 1;
    else for (let third = 0; third < 128; third++) this.add(word + String.fromCharCode(third));
    return key;
  }

  keyAt(text: string, index: number): number {
    const bits = this.anyCase ? 31 : 0xffff;
    let key = 0;
    for (let at = index; at < index + 3; at++) key = ((key << 5) ^ (text.charCodeAt(at) & bits)) & 0x7fff;
    return key;
  }

  /** The first such place at or after `from`, or -1. */
  next(text: string, from: number): number {
    const { table } = this;
    const bits = this.anyCase ? 31 : 0xffff;
    let key = 0;
    for (let at = from, end = text.length; at < end; at++) {
      key = ((key << 5) ^ (text.charCodeAt(at) & bits)) & 0x7fff;
      if (table[key] === 1 && at - 2 >= from) return at - 2;
    }
    return -1;
  }
}
