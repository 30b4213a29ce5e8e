import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf } from "../../contract/errors.ts";
import { limits } from "../../contract/limits.ts";
import type { Finding } from "../../contract/operations/diagnosis.ts";
import { isLibraryPath, type Position, type Traced } from "../../contract/source-maps/positions.ts";
import { readJson, writeJson } from "../../home/files.ts";
import type { CaptureView } from "../view.ts";
import { keyOf, parseStack, writeStack } from "./stack.ts";

/** A finding of a diagnosis or of a profile. */
export type WithStack = Pick<Finding, "at" | "code" | "stack" | "unmapped"> & { cause: string; urls?: string[] };

export interface Sources {
  /** Has the page fetch one script and its map. Without it, no request is made. */
  inPage?: ((positions: Position[]) => Promise<Traced[]>) | undefined;
  /** The folder given to `serve --source-maps`. */
  folder?: string | undefined;
  /** What is learnt is stored with it. */
  capture?: CaptureView | undefined;
}

/** Gives each finding that has a stack, or one place in a script, its `at`, `code` and mapped `stack`. */
export async function addSources(findings: WithStack[], sources: Sources): Promise<void> {
  const stacks = findings.map(({ cause, stack, urls }) => {
    const parts = parseStack(stack ?? "");
    // What is thrown may be no Error, and then only the place that threw it is known.
    if (cause === "exception" && !parts[0]?.frames.length) parts[0] = parseStack(urls?.[0] ?? "")[0] ?? { frames: [] };
    return parts;
  });
  const positions = stacks.flat().flatMap(({ frames }) => frames);
  const known = positions.length > 0 ? await traceAll(positions, sources) : new Map();
  for (const [index, parts] of stacks.entries()) {
    const isEmpty = parts.length === 1 && !parts[0]?.frames.length;
    if (!isEmpty) Object.assign(findings[index] as WithStack, writeStack(parts, known));
  }
}

async function traceAll(positions: Position[], sources: Sources): Promise<Map<string, Traced>> {
  const path = sources.capture && join(dirname(sources.capture.logPath), "frames.json");
  const stored = (): [string, Traced][] => Object.entries((path && readJson(path)) || {});
  const known = new Map(stored());
  const byScript = new Map<string, Position[]>();
  for (const position of new Map(positions.map((each) => [keyOf(each), each])).values()) {
    if (known.get(keyOf(position))?.original || isLibraryPath(position.url)) continue;
    byScript.set(position.url, [...(byScript.get(position.url) ?? []), position]);
  }
  const learnt = new Map<string, Traced>();
  // One script at a time, so that only one map is in memory.
  for (const [index, [url, inScript]] of [...byScript].entries()) {
    const isPastLimit = index >= limits.mappedScripts;
    const traced = isPastLimit ? undefined : await traceScript(url, inScript, sources);
    for (const [index, position] of inScript.entries()) {
      const key = keyOf(position);
      const found = traced?.[index];
      if (found) learnt.set(key, { ...known.get(key), why: undefined, ...found });
      else if (!known.has(key)) known.set(key, { why: whyUntried(url, isPastLimit) });
    }
  }
  // Read again, since another diagnosis may have stored its own meanwhile.
  if (path && learnt.size > 0) writeJson(path, Object.fromEntries([...stored(), ...learnt]));
  return new Map([...known, ...learnt]);
}

function whyUntried(url: string, isPastLimit: boolean): string | undefined {
  if (isPastLimit) return `is past the limit of ${limits.mappedScripts} mapped scripts`;
  return /\.([cm]?[jt]sx?|vue|svelte)($|\?)/.test(url) ? "may have a source map: ask with sourceMaps" : undefined;
}

async function traceScript(url: string, positions: Position[], { inPage, folder, capture }: Sources) {
  const fetched = await inPage?.(positions).catch((error) =>
    positions.map((): Traced => ({ why: `was not fetched: ${messageOf(error).replace(/\.$/, "")}` })),
  );
  if (folder === undefined || fetched?.some(({ original }) => original)) return fetched;
  const { traceLocally } = await import("./local-maps.ts");
  return (await traceLocally(folder, url, positions, () => storedScript(capture, url))) ?? fetched;
}

/** Redaction keeps a script's lines and columns, so the stored one still fits its map. */
async function storedScript(capture: CaptureView | undefined, url: string): Promise<string | undefined> {
  let path: string | undefined;
  await capture?.read((event) => {
    if (event.type === "response_body" && event.url === url && event.body.size > 0 && !event.body.truncated)
      path = capture.bodyPath(event.seq);
  });
  return path && new TextDecoder().decode(await readFile(path));
}
