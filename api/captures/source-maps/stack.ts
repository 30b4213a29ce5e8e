import { limits } from "../../contract/limits.ts";
import type { Finding } from "../../contract/operations/diagnosis.ts";
import { shorten } from "../../contract/paging.ts";
import { parseUrl } from "../../contract/sites.ts";
import { isLibraryPath, type Position, type Traced } from "../../contract/source-maps/positions.ts";

/** An error's frames, or those of one of its causes, under that cause's line. */
export interface StackPart {
  heading?: string;
  frames: Position[];
}

export const keyOf = ({ url, line, column }: Position): string => `${url}:${line}:${column}`;

/** Reads Chromium's `at f (url:1:2)` and Firefox's `f@url:1:2`. The browser's own frames have no place, and give none. */
function frameIn(text: string): Position | undefined {
  const [, before = "", line, column] = /^(.*):(\d+):(\d+)\)?$/.exec(text) ?? [];
  if (!line) return undefined;
  const [, name = "", url = before] =
    /^at (?:async )?(?:(?:new )?(.*?) \()?(.*)$/.exec(before) ?? /^(?:[^@*]*\*)?([^@:]*)@(.*)$/.exec(before) ?? [];
  if (/^(self-hosted|<anonymous>)/.test(url)) return undefined;
  return { url, line: Number(line), column: Number(column), name: name.replace(/\/?<.*| \[as .*/, "") || undefined };
}

export function parseStack(stack: string): StackPart[] {
  const parts: StackPart[] = [{ frames: [] }];
  for (const line of stack.split("\n").map((each) => each.trim())) {
    if (line.startsWith("Caused by: ")) parts.push({ heading: line, frames: [] });
    else {
      const frame = frameIn(line);
      if (frame) parts.at(-1)?.frames.push(frame);
    }
  }
  return parts;
}

interface Shown extends Traced {
  place: string;
  name: string | undefined;
  script: string;
  /** Its package's name, which is empty when that is unknown. */
  library: string | undefined;
}

function show(frame: Position, traced: Traced = {}): Shown {
  const { original } = traced;
  const path = original?.file ?? frame.url;
  const inPackage = /.*node_modules\/(?:\.vite\/deps\/)?((?:@[^/]+\/)?[^/?_]+?)(?:\.js)?(?:[/?_]|$)/.exec(path)?.[1];
  return {
    ...traced,
    place: `${shorten(path.replace(/^.*\/(node_modules\/[^?]*).*/, "$1"), 200)}:${(original ?? frame).line}:${(original ?? frame).column}`,
    name: (original ?? frame).name,
    script: shorten(parseUrl(frame.url)?.pathname.split("/").at(-1) || frame.url, 60),
    library: original?.isLibrary || isLibraryPath(path) ? (inPackage?.replace(/^chunk-.*/, "") ?? "") : undefined,
  };
}

/** Folds each run of library frames, and each run of one frame that calls itself, into a line. */
function fold(frames: Shown[], lead: Shown | undefined): { text: string; frames: Shown[] }[] {
  const runs: Shown[][] = [];
  const kindOf = (frame: Shown | undefined) => (frame?.library !== undefined && frame !== lead ? "" : frame?.place);
  for (const frame of frames) {
    if (kindOf(runs.at(-1)?.[0]) === kindOf(frame)) runs.at(-1)?.push(frame);
    else runs.push([frame]);
  }
  return runs.map((run) => {
    const [{ name, place }] = run as [Shown];
    if (kindOf(run[0])) {
      const text = name ? `at ${shorten(name, 60)} (${place})` : `at ${place}`;
      return { text: run.length > 1 ? `${text} x${run.length}` : text, frames: run };
    }
    const packages = [...new Set(run.flatMap(({ library }) => library || []))].join(", ");
    return { text: `… ${run.length} in ${shorten(packages, 60) || "libraries"}`, frames: run };
  });
}

/** The fields of a finding that come from its stack. */
export function writeStack(
  parts: StackPart[],
  known: ReadonlyMap<string, Traced>,
): Pick<Finding, "at" | "code" | "stack" | "unmapped"> {
  const shown = parts.map(({ frames }) => frames.map((frame) => show(frame, known.get(keyOf(frame)))));
  const lead = shown.flat().find(({ library }) => library === undefined) ?? shown.flat()[0];
  const reasons = new Set<string>();
  const lines = parts.flatMap(({ heading }, index) => {
    const rows = fold(shown[index] ?? [], lead);
    const kept = rows.slice(0, heading ? limits.causeLines : limits.stackLines);
    for (const { why, script, library } of kept.flatMap(({ frames }) => frames))
      if (why && library === undefined) reasons.add(`${script} ${why}.`);
    const more = rows.slice(kept.length).flatMap(({ frames }) => frames).length;
    return [
      ...(heading ? [shorten(heading, 200)] : []),
      ...kept.map(({ text }) => text),
      ...(more ? [`… ${more} more`] : []),
    ];
  });
  return {
    at: lead?.place,
    code: lead?.code,
    stack: lines.join("\n") || undefined,
    unmapped: [...reasons].join(" ") || undefined,
  };
}
