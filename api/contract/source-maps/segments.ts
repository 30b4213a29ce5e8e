/** One entry of a map's `mappings`. All count from 0, and `source` is -1 for code that the bundler added. */
export interface Segment {
  line: number;
  column: number;
  source: number;
  sourceLine: number;
  sourceColumn: number;
}

const digits = new Int8Array(128).fill(-1);
for (const [value, digit] of [..."ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"].entries())
  digits[digit.charCodeAt(0)] = value;
const comma = 44;
const semicolon = 59;

/**
 * Visits each segment in order, in one object that is used again. Libraries decode a whole map into arrays, which
 * for a large one takes many times its size in memory.
 */
export function eachSegment(mappings: string, visit: (segment: Readonly<Segment>) => void): void {
  const segment = { line: 0, column: 0, source: 0, sourceLine: 0, sourceColumn: 0 };
  let source = 0;
  let fields = 0;
  let value = 0;
  let shift = 0;
  for (let index = 0; index <= mappings.length; index++) {
    const code = index < mappings.length ? mappings.charCodeAt(index) : semicolon;
    if (code === comma || code === semicolon) {
      if (shift > 0 || fields === 2 || fields === 3 || fields > 5) throw new SyntaxError("A segment is cut short.");
      segment.source = fields > 1 ? source : -1;
      if (fields > 0) visit(segment);
      fields = 0;
      if (code === comma) continue;
      segment.line++;
      segment.column = 0;
      continue;
    }
    const digit = digits[code] ?? -1;
    if (digit < 0 || shift > 30) throw new SyntaxError("A segment is not base64 VLQ.");
    value |= (digit & 31) << shift;
    shift += 5;
    if (digit & 32) continue;
    const step = value & 1 ? -(value >>> 1) : value >>> 1;
    if (fields === 0) segment.column += step;
    else if (fields === 1) source += step;
    else if (fields === 2) segment.sourceLine += step;
    else if (fields === 3) segment.sourceColumn += step;
    fields++;
    value = shift = 0;
  }
}
