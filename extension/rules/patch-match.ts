import { operationsOf } from "../../api/contract/api-operation.ts";
import type { Replay, ReplayEntry } from "../../api/contract/link/replay.ts";
import { readable } from "../../api/contract/matching.ts";
import type { PatchRule } from "../../api/contract/operations/patches.ts";
import { utf8Bytes } from "./bytes.ts";

/** A patch's rule. A replay is a `respond` rule that becomes a `recorded` one, or a `drop`, for each request. */
export type Rule = PatchRule & { replay?: Replay; recorded?: true };

/** One character for each byte. `truncated` says that the browser did not show all of it. */
export interface SentBody {
  bytes: string;
  contentType: string;
  truncated?: string | undefined;
}

export interface MatchedRequest {
  url: string;
  method: string;
  body?: SentBody | undefined;
  /** It only asks leave to send a request, whose body it does not have. */
  isPreflight?: boolean;
}

/** What a rule comes to for one request. With `miss`, the request counts as missed, for that reason. */
export interface Outcome {
  rule: Rule;
  miss?: string;
  /** The entry of a replay that it uses up. */
  entry?: number;
}

export const unseenBody: SentBody = { bytes: "", contentType: "", truncated: "unseen" };
const unreadNote = "The browser did not show a request's whole body, so pillion could not tell whether it matches.";

export function readsBody({ contains, operation, replay }: Rule): boolean {
  return (contains ?? operation ?? replay) !== undefined;
}

/** Whether the rule leaves alone some of the requests to its URLs. */
export function isSelective(rule: Rule): boolean {
  return rule.replay ? rule.replay.passMisses : readsBody(rule);
}

/** For a request whose method and URL match. Gives nothing if its body does not. */
export function outcomeOf(rule: Rule, request: MatchedRequest, used: readonly number[]): Outcome | undefined {
  if (rule.replay) return replayed(rule, rule.replay, request, used);
  if (!readsBody(rule)) return { rule };
  if (request.isPreflight) return rule.action === "drop" ? undefined : { rule };
  if (bodyMatches(rule, request)) return { rule };
  if (!request.body?.truncated) return undefined;
  return { rule: { match: rule.match, action: rule.action === "edit" ? "edit" : "drop" }, miss: unreadNote };
}

const isForm = (bytes: string): boolean => /^[^\s[{=]+=\S*$/.test(bytes);

function bodyMatches({ contains, operation }: Rule, { url, body }: MatchedRequest): boolean {
  const text = body?.bytes ?? "";
  if (
    contains &&
    !text.includes(utf8Bytes(contains)) &&
    !(isForm(text) && readable(text.replaceAll("+", " ")).includes(contains))
  )
    return false;
  // Firefox shows a body before its type.
  return (
    !operation ||
    operationsOf(url, { text, contentType: body?.contentType || "application/graphql" }).includes(operation)
  );
}

/** Whether `actual` is what was recorded, with anything where a secret was. */
function fits(recorded: string, actual: string): boolean {
  if (!recorded.includes("redacted")) return recorded === actual;
  const [first = "", ...rest] = recorded.split(/"?(?:\[|%5B)redacted(?:\]|%5D)"?/);
  const last = rest.pop();
  if (last === undefined) return recorded === actual;
  let from = first.length;
  for (const part of rest) {
    const at = actual.indexOf(part, from);
    if (at < 0) return false;
    from = at + part.length;
  }
  return actual.startsWith(first) && actual.slice(from).endsWith(last);
}

/** Firefox hands over a form parsed, so its escapes and the order of its repeated fields are lost. */
function plainForm(bytes: string): string {
  if (!isForm(bytes)) return bytes;
  const fields = new URLSearchParams(bytes);
  fields.sort();
  return String(fields);
}

function replayed(
  { match }: Rule,
  { entries, passMisses }: Replay,
  request: MatchedRequest,
  used: readonly number[],
): Outcome {
  const missed = (miss: string): Outcome => ({ rule: { match, action: passMisses ? "edit" : "drop" }, miss });
  const url = request.url.replace(/#.*/s, "");
  const sameUrl = entries.flatMap((entry, at) => (entry.method === request.method && fits(entry.url, url) ? at : []));
  if (sameUrl.length === 0) return missed("it is not in the capture");
  if (request.isPreflight) return { rule: { match, action: "respond" } };
  const { bytes = "", truncated } = request.body ?? {};
  const actual = plainForm(bytes);
  const same = sameUrl.filter((at) => {
    const sent = entries[at]?.sent;
    return sent === undefined || (!truncated && fits(plainForm(sent), actual));
  });
  // A page may ask more often than it did, as when it polls.
  const entry = same.find((at) => !used.includes(at)) ?? same.at(-1);
  if (entry === undefined)
    return missed(truncated ? "the browser did not show its whole body" : "the capture has it only with another body");
  const { response, lacks } = entries[entry] as ReplayEntry;
  if (lacks) return { ...missed(lacks), entry };
  if (!response) return { rule: { match, action: "drop" }, entry };
  const { status, headers, base64: body } = response;
  return { rule: { match, action: "respond", status, headers, body, bodyEncoding: "base64", recorded: true }, entry };
}

/** Loading the page once more than was recorded starts the order afresh. */
export function usedAfter({ replay }: Rule, used: readonly number[], entry: number): number[] {
  if (!used.includes(entry)) return [...used, entry];
  return replay?.entries[entry]?.isDocument ? [entry] : [...used];
}
