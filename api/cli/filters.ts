import { createReadStream } from "node:fs";
import { basename } from "node:path";
import { parseFilter } from "@ghostery/adblocker";
import { installedExtensions } from "../captures/diagnosis/filter-rules/blocker-folders.ts";
import { asFilter, eachRule } from "../captures/diagnosis/filter-rules/list-lines.ts";
import { type FilterList, loadShelf } from "../captures/diagnosis/filter-rules/list-shelf.ts";
import { counted } from "../compact/words.ts";
import { messageOf, PillionError } from "../contract/errors.ts";
import { limits } from "../contract/limits.ts";
import { defaultHome } from "../home/files.ts";
import { addedLists, removeList, storeList } from "../home/filter-lists.ts";
import { say, warn } from "./output.ts";

const isUrl = (source: string): boolean => /^https?:\/\//i.test(source);

async function download(url: string): Promise<AsyncIterable<Uint8Array>> {
  const { ok, status, body } = await fetch(url, { signal: AbortSignal.timeout(limits.timeoutMs) });
  if (!ok || !body) throw new Error(`the server answered ${status}`);
  return body;
}

async function read(source: string): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  try {
    for await (const chunk of isUrl(source) ? await download(source) : createReadStream(source)) {
      bytes += chunk.length;
      if (bytes > limits.filterListBytes) break;
      chunks.push(chunk);
    }
  } catch (error) {
    const why = messageOf((error as Error).cause ?? error);
    throw new PillionError("invalid_request", `Cannot read ${source}: ${why}.`, "Give a list's file or its URL.");
  }
  if (bytes <= limits.filterListBytes) return new TextDecoder().decode(Buffer.concat(chunks));
  throw new PillionError(
    "too_large",
    `${source} is over ${limits.filterListBytes / 1e6} MB.`,
    "Split it into smaller lists.",
  );
}

function countRules(list: FilterList): { rules: number; unknown: number } {
  const count = { rules: 0, unknown: 0 };
  eachRule([list], "firefox", (line) => void count[parseFilter(asFilter(line)) ? "rules" : "unknown"]++);
  return count;
}

/** Nearly any line is a valid rule, so a file of another kind has to be known by its look. */
function problemWith(text: string): string | undefined {
  if (text.includes("\0")) return "it is not text in UTF-8";
  if (/^\s*</.test(text)) return "it is HTML or XML";
  return /^\s*(\{|\[\s*[{"])/.test(text) ? "it is JSON" : undefined;
}

export async function addFilters(source: string, givenName: string | undefined): Promise<void> {
  const text = await read(source);
  const fileName = basename(isUrl(source) ? new URL(source).pathname : source).replace(/\.txt$/i, "");
  const name = (givenName ?? fileName).replace(/[^\p{L}\p{N}._-]+/gu, "-").slice(0, 60) || "list";
  const { rules, unknown } = countRules({ name, text });
  const problem = problemWith(text) ?? (rules === 0 && "it has no rule");
  if (problem) {
    throw new PillionError(
      "invalid_request",
      `${source} is not a filter list: ${problem}.`,
      "Give a plain text file in UTF-8, with one rule on each line, such as ||ads.example^.",
    );
  }
  const home = defaultHome();
  const replaces = addedLists(home).some((list) => list.name === name);
  storeList(home, name, text);
  say(`${replaces ? "Replaced" : "Added"} ${name}: ${counted(rules, "rule")}.`);
  if (unknown > 0) say(`Left out ${counted(unknown, "line")} that pillion cannot read as a rule.`);
}

export function listFilters(): void {
  const { sets, notes } = loadShelf(defaultHome(), [
    ...installedExtensions("firefox"),
    ...installedExtensions("chromium"),
  ]);
  const rows = sets.flat().map((list) => `${list.name}: ${counted(countRules(list).rules, "rule")}`);
  say([...new Set(rows)].join("\n") || "No filter list was found. Add one with `pillion filters add FILE|URL`.");
  for (const note of notes) warn(note);
}

export function removeFilters(name: string): void {
  const added = addedLists(defaultHome());
  const list = added.find((each) => each.name === name || `${each.name}.txt` === basename(name));
  if (!list) {
    const names = added.map((each) => each.name).join(", ");
    throw new PillionError(
      "not_found",
      `No list called ${name} was added.`,
      names ? `These were: ${names}.` : "None was.",
    );
  }
  removeList(list);
  say(`Removed ${list.name}.`);
}
