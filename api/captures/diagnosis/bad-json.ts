// Answers that arrive with a good status, and are not the JSON that the page wants.
import { limits } from "../../contract/limits.ts";
import { shorten } from "../../contract/paging.ts";
import { parseJson } from "./api-errors.ts";
import { type Fault, pathOf } from "./fault.ts";
import { fallbackPage } from "./refused-files.ts";
import type { StoredRequests } from "./stored.ts";

export const parseError = /JSON\.parse|not valid JSON|end of JSON input|JSON at position/;
const metTag = /Unexpected token '<'|unexpected character at line \d+ column 1\b/;
const metEnd = /end of JSON input|unexpected end of data at line 1 column 1\b/;
/** A page parses an answer as it comes, so only the latest before an error can be its cause. */
const answersTried = 20;
const quotedChars = 80;

const notJson = { explanation: "The page reads this answer as JSON.", next: "Check what its server sends." };

/** A page may well fetch HTML or nothing, so the answer must fit what the parser complained of. */
function faultIn(row: number, error: Fault, stored: StoredRequests): Fault | undefined {
  const type = stored.contentType(row);
  const text = stored.wholeText(row)?.trim();
  const fault = (evidence: string, words = notJson): Fault => ({
    ...stored.fault(row, "wrong_type", evidence),
    ...words,
  });
  if (metEnd.test(error.evidence) && (text === "" || stored.index.columns.status.get(row) === 204))
    return fault("an empty body, where the page expected JSON");
  const isHtml = /html/.test(type) && metTag.test(error.evidence);
  if (isHtml && (text === undefined || /^<(!|html|head)/i.test(text)))
    return fault("HTML, where the page expected JSON", fallbackPage);
  if (!text || !(isHtml || /[/+]json/.test(type)) || parseJson(text) !== undefined) return undefined;
  return fault(`not JSON: ${shorten(text.replace(/\s+/g, " "), quotedChars)}`);
}

/** Finds the answer behind each error of the page's JSON parser. */
export function answersTakenForJson(others: Fault[], stored: StoredRequests): Fault[] {
  const errors = others.filter(({ cause, evidence }) => cause === "exception" && parseError.test(evidence));
  if (errors.length === 0) return [];
  const { type, time, size } = stored.index.columns;
  const fetched = stored
    .succeeded()
    .filter((row) => type.get(row) === "fetch" && (size.get(row) ?? 0) <= limits.diagnosedBodyBytes);
  const byRow = new Map<number, Fault>();
  for (const error of errors.slice(0, answersTried)) {
    const before = fetched.filter((row) => (time.get(row) ?? 0) <= error.time).slice(-answersTried);
    for (const row of before.reverse()) {
      const fault = faultIn(row, error, stored);
      if (!fault) continue;
      // The sign-in page that a request was sent to is that request's fault.
      if (!others.some(({ evidence }) => evidence.endsWith(`to ${pathOf(fault.url)}`)))
        byRow.set(row, { ...fault, leadsTo: [...(byRow.get(row)?.leadsTo ?? []), error] });
      break;
    }
  }
  return [...byRow.values()];
}
