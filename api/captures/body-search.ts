import { readFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { charsetOf } from "../contract/content-type.ts";
import { cutPoint } from "../contract/paging.ts";
import { mayBeText } from "./bodies.ts";
import type { BodyFile, BodyPart, RequestIndex } from "./request-index.ts";
import type { CaptureView } from "./view.ts";

const aroundChars = 40;
/** Small files are read several times faster in place than through the thread pool, so others get a turn this often. */
const rowsPerTurn = 100;

export interface Found {
  excerpt: string;
  excerptFrom: BodyPart;
}

/** Finds a text in any letter case: as it is typed, and as JSON and forms write it. */
function patternFor(text: string): RegExp {
  const json = JSON.stringify(text).slice(1, -1);
  const asciiJson = json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const form = String(new URLSearchParams({ "": text })).slice(1);
  const forms = [
    text,
    json,
    asciiJson,
    asciiJson.replaceAll("/", "\\/"),
    form,
    encodeURIComponent(text.toWellFormed()),
  ];
  return new RegExp(Array.from(new Set(forms), (each) => each.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join("|"), "i");
}

function excerptOf(text: string, { index, 0: match }: RegExpExecArray): string {
  const from = cutPoint(text, Math.max(0, index - aroundChars));
  const to = cutPoint(text, index + match.length + aroundChars);
  const excerpt = `${from > 0 ? "…" : ""}${text.slice(from, to).replace(/\s+/g, " ")}${to < text.length ? "…" : ""}`;
  // A slice would keep its whole body in memory.
  return structuredClone(excerpt);
}

/** Undefined for a body that is not text, is in an unknown charset, or has lost its file. */
function textOf(capture: CaptureView, { seq, contentType }: BodyFile): string | undefined {
  if (!mayBeText(contentType)) return undefined;
  try {
    return new TextDecoder(charsetOf(contentType)).decode(readFileSync(capture.bodyPath(seq)));
  } catch {
    return undefined;
  }
}

function gotBody({ columns }: RequestIndex, row: number): boolean {
  const status = columns.status.get(row) ?? 0;
  const isBodiless = status < 200 || status === 204 || (status >= 300 && status < 400);
  return !isBodiless && columns.method.get(row) !== "HEAD" && columns.size.get(row) !== 0;
}

/** `unsearched` counts the bodies, of the rows with no match, in which one may have been missed. */
export async function searchBodies(
  capture: CaptureView,
  requests: RequestIndex,
  rows: number[],
  wanted: string,
): Promise<{ found: Map<number, Found>; unsearched: number }> {
  const pattern = patternFor(wanted);
  const found = new Map<number, Found>();
  let unsearched = 0;
  for (const [at, row] of rows.entries()) {
    let missed = 0;
    for (const part of ["response", "request"] as const) {
      const file = requests.bodies[part].get(row);
      const text = file && textOf(capture, file);
      const match = text && pattern.exec(text);
      if (match) {
        found.set(row, { excerpt: excerptOf(text, match), excerptFrom: part });
        break;
      }
      if (!file) missed += Number(part === "response" && gotBody(requests, row));
      // U+FFFD stands for bytes that are not valid in the body's charset.
      else if (text === undefined || file.truncated || text.includes("\ufffd")) missed++;
    }
    if (!found.has(row)) unsearched += missed;
    if (at % rowsPerTurn === 0) await setImmediate();
  }
  return { found, unsearched };
}
