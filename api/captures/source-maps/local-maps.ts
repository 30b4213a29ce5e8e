import { readFile, realpath, stat } from "node:fs/promises";
import { join, sep } from "node:path";
import { limits } from "../../contract/limits.ts";
import { parseUrl } from "../../contract/sites.ts";
import { CodeLines } from "../../contract/source-maps/code-lines.ts";
import { type Position, type Traced, tooLarge, Unmappable } from "../../contract/source-maps/positions.ts";
import { trace } from "../../contract/source-maps/trace.ts";

/** For `/static/js/app.js`, tries `static/js/app.js.map`, `js/app.js.map` and `app.js.map`. A page chooses the URL. */
async function findMap(folder: string, url: string): Promise<string | undefined> {
  const root = join(await realpath(folder), sep);
  const names = decodeURIComponent(parseUrl(url)?.pathname ?? "").split("/");
  for (let start = Math.max(0, names.length - limits.mapPathDepth); start < names.length; start++) {
    const path = await realpath(`${join(root, ...names.slice(start))}.map`).catch(() => undefined);
    if (path?.startsWith(root) && (await stat(path)).isFile()) return path;
  }
  return undefined;
}

const inFolder = (why: string): Traced => ({ why: `${why} (in --source-maps)` });

/** Traces positions in one script through the user's folder of maps. Gives nothing if that has no map for it. */
export async function traceLocally(
  folder: string,
  url: string,
  positions: readonly Position[],
  readScript: () => Promise<string | undefined>,
): Promise<Traced[] | undefined> {
  const path = await findMap(folder, url).catch(() => undefined);
  if (!path) return undefined;
  try {
    if ((await stat(path)).size > limits.sourceMapBytes) throw tooLarge("has a source map that", limits.sourceMapBytes);
    const text = new TextDecoder().decode(await readFile(path));
    const traced = trace({ text, url, script: await readScript() }, positions, new CodeLines());
    return traced.map((each) => (each.why ? inFolder(each.why) : each));
  } catch (error) {
    const why = error instanceof Unmappable ? error.message : "has a source map that cannot be read";
    return positions.map(() => inFolder(why));
  }
}
