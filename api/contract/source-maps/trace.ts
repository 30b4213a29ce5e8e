import { type CodeLines, linesOf } from "./code-lines.ts";
import { isLibraryPath, type Position, type Traced, Unmappable } from "./positions.ts";
import { eachSegment, type Segment } from "./segments.ts";

interface SourceMap {
  mappings: string;
  sources: (string | null)[];
  sourceRoot?: string;
  sourcesContent?: (string | null)[];
  ignoreList?: number[];
  x_google_ignoreList?: number[];
}

interface Section {
  offset: { line: number; column: number };
  map: SourceMap;
}

type Match = Segment & { map: SourceMap };

export interface MapFile {
  text: string;
  /** What its sources' paths are relative to. */
  url: string;
  /** The script that it is meant to describe. Without it, a stale map cannot be told from a right one. */
  script: string | undefined;
}

// A right map begins nearly every segment at a token of its script. In one of another build, many miss.
const segmentsCompared = 100;
const missesAllowed = 0.1;

/** Gives what a map says of each position, which are all in one script. */
export function trace(file: MapFile, positions: readonly Position[], code: CodeLines): Traced[] {
  try {
    const { matches, misses } = search(sectionsOf(file.text), positions, file.script);
    return positions.map((position, index) => {
      const match = matches[index];
      if ((misses[index] ?? 0) > missesAllowed) return { why: "has a stale source map, which does not fit its code" };
      if (!match || match.source < 0) return { why: "has a source map that does not cover that place" };
      return describe(match, position, file.url, code);
    });
  } catch (error) {
    if (error instanceof Unmappable) throw error;
    throw new Unmappable("has a broken source map: its mappings or sources are not valid");
  }
}

function sectionsOf(text: string): Section[] {
  let map: SourceMap & { sections?: Section[] };
  try {
    // A server may put `)]}'` on a line before the map, to keep it from being run.
    map = JSON.parse(text.replace(/^\)\]\}.*/, ""));
  } catch {
    throw new Unmappable(`has a broken source map: it is ${/^\s*</.test(text) ? "HTML, " : ""}not JSON`);
  }
  return map.sections ?? [{ offset: { line: 0, column: 0 }, map }];
}

/** One pass gives each position's segment, and the share of the segments before it that miss the script's tokens. */
function search(sections: Section[], positions: readonly Position[], script: string | undefined) {
  const lines = script === undefined ? undefined : linesOf(script);
  const matches: (Match | undefined)[] = [];
  const misses: number[] = [];
  const waiting = positions
    .map(({ line, column }, index) => ({ line: line - 1, column: column - 1, index }))
    .sort((a, b) => b.line - a.line || b.column - a.column);
  const recent = new Int32Array(2 * segmentsCompared);
  let count = 0;
  const last = { line: -1, column: 0, source: -1, sourceLine: 0, sourceColumn: 0 };
  let lastMap: SourceMap | undefined;

  const settleBefore = (line: number, column: number): void => {
    for (let next = waiting.at(-1); next; next = waiting.at(-1)) {
      if (next.line > line || (next.line === line && next.column >= column)) return;
      waiting.pop();
      if (lastMap && last.line === next.line) matches[next.index] = { ...last, map: lastMap };
      if (lines) misses[next.index] = shareOfMisses(recent.subarray(0, 2 * count), lines);
    }
  };
  for (const { offset, map } of sections) {
    if (typeof map.mappings !== "string") throw new TypeError("No mappings.");
    eachSegment(map.mappings, (segment) => {
      const line = segment.line + offset.line;
      const column = segment.column + (segment.line === 0 ? offset.column : 0);
      settleBefore(line, column);
      // Some tools map every character, and those segments say nothing of tokens.
      if (line !== last.line || column > last.column + 1) {
        const slot = 2 * (count++ % segmentsCompared);
        recent[slot] = line;
        recent[slot + 1] = column;
      }
      last.line = line;
      last.column = column;
      last.source = segment.source;
      last.sourceLine = segment.sourceLine;
      last.sourceColumn = segment.sourceColumn;
      lastMap = map;
    });
  }
  settleBefore(Infinity, 0);
  return { matches, misses };
}

function shareOfMisses(places: Int32Array, lines: string[]): number {
  let misses = 0;
  for (let index = 0; index < places.length; index += 2) {
    const text = lines[places[index] as number];
    const column = places[index + 1] as number;
    // Dev servers rewrite a module's imports after its map is made.
    if (text !== undefined && text.length < 1_000 && text.includes("import")) continue;
    if (text === undefined || column > text.length || /^[\w$]{2}$/.test(text.slice(column - 1, column + 1))) misses++;
  }
  return misses > 1 ? misses / (places.length / 2) : 0;
}

function describe({ map, source, ...place }: Match, { name }: Position, mapUrl: string, code: CodeLines): Traced {
  const path = map.sources[source];
  if (typeof path !== "string") throw new TypeError("No such source.");
  const file = fileName(map.sourceRoot ? `${map.sourceRoot.replace(/\/$/, "")}/${path}` : path, mapUrl);
  const [line, column] = [place.sourceLine + 1, place.sourceColumn + 1];
  const content = map.sourcesContent?.[source] ?? undefined;
  const isLibrary = isLibraryPath(file) || (map.ignoreList ?? map.x_google_ignoreList)?.includes(source) || undefined;
  const ownName = name?.split(".").at(-1) ?? "";
  const isOwnName = ownName.length > 2 && content?.includes(ownName);
  return {
    original: { file, line, column, name: isOwnName ? ownName : undefined, isLibrary },
    code: content === undefined || isLibrary ? undefined : code.around(content, line, column),
  };
}

/** A path as it is in the project: `webpack://shop/./src/cart.ts` and `../../src/cart.ts` are both `src/cart.ts`. */
function fileName(path: string, mapUrl: string): string {
  const escaped = path.replaceAll("\\", "/").replace(/[%#]/g, encodeURIComponent);
  try {
    return decodeURIComponent(new URL(escaped, mapUrl).pathname.replace(/^\//, ""));
  } catch {
    return path;
  }
}
