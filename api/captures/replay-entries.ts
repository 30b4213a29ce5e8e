import { headerValue } from "../contract/content-type.ts";
import { PillionError } from "../contract/errors.ts";
import { limits } from "../contract/limits.ts";
import type { ReplayEntry } from "../contract/link/replay.ts";
import { patchMatcher } from "../contract/matching.ts";
import { bodyOf } from "./bodies.ts";
import { indexOf } from "./indexes.ts";
import type { Exchange } from "./request-index.ts";
import type { CaptureView } from "./view.ts";

/** These describe a transfer that is over, or would change the browser for longer than the replay lasts. */
const notReplayed =
  /^(content-(length|encoding|type)|transfer-encoding|connection|keep-alive|set-cookie2?|strict-transport-security|clear-site-data|alt-svc|nel|report-to|reporting-endpoints):/i;
const wellFormed = /^[\w!#$%&'*+.^`|~-]+:[\t -~\u00a0-\u00ff]*$/;

async function outcomeOf(capture: CaptureView, exchange: Exchange): Promise<Pick<ReplayEntry, "response" | "lacks">> {
  const { request, response, end, row } = exchange;
  const hasNoBody = response && (request.method === "HEAD" || /^(20[45]|30[12378])$/.test(String(response.status)));
  if (end?.type === "loading_failed" && !hasNoBody) return {};
  if (!response || response.status < 200 || response.status > 599 || row.pending)
    return { lacks: "it had not finished" };
  const body = end?.type === "response_body" && !hasNoBody ? await bodyOf(capture, exchange, "response") : undefined;
  if (body?.truncated) return { lacks: `its body is incomplete (${body.truncated})` };
  const isEmpty = hasNoBody || (response.status !== 304 && headerValue(response.headers, "content-length") === "0");
  if (!isEmpty && (!body || (response.status === 304 && body.size === 0)))
    return { lacks: `its body was not kept${end?.type === "response_body_unavailable" ? ` (${end.reason})` : ""}` };
  const contentType = body?.contentType || headerValue(response.headers, "content-type");
  const headers = (response.headers ?? []).filter((line) => !notReplayed.test(line));
  if (contentType) headers.push(`Content-Type: ${contentType}`);
  return {
    response: {
      // The page got the cached body, and a replay has no cache.
      status: response.status === 304 ? 200 : response.status,
      headers: headers.filter((line) => wellFormed.test(line)),
      base64: Buffer.from(body?.bytes ?? []).toString("base64"),
      redacted: !!body?.redacted,
    },
  };
}

/** A multipart body has a random boundary, and a part of a body cannot be compared. */
async function sentIn(capture: CaptureView, exchange: Exchange): Promise<string | undefined> {
  const { body } = exchange.request;
  if (!body || body.truncated || /^multipart/i.test(body.contentType)) return undefined;
  return Buffer.from((await bodyOf(capture, exchange, "request")).bytes).toString("latin1");
}

export async function replayEntries(capture: CaptureView, match: string): Promise<ReplayEntry[]> {
  const { requests } = await indexOf(capture);
  const matches = patchMatcher(match);
  const entries: ReplayEntry[] = [];
  let bytes = 0;
  for (const row of requests.select((each) => matches(requests.url(each)))) {
    const exchange = requests.exchange(row);
    const { method, resourceType } = exchange.request;
    const url = exchange.request.url.replace(/#.*/s, "");
    // The page will cancel such a request again if it means to.
    if (resourceType === "websocket" || (exchange.row.cause === "aborted_by_page" && !exchange.response)) continue;
    const outcome = await outcomeOf(capture, exchange);
    const isUnchanged = exchange.response?.status === 304 && outcome.lacks;
    const cached = isUnchanged && entries.findLast((each) => each.url === url && each.method === method)?.response;
    const sent = await sentIn(capture, exchange);
    const entry = {
      method,
      url,
      sent,
      isDocument: resourceType === "document",
      ...(cached ? { response: cached } : outcome),
    };
    entries.push(entry);
    bytes +=
      url.length +
      (sent?.length ?? 0) +
      (entry.response?.base64.length ?? 0) * 0.75 +
      String(entry.response?.headers).length;
    if (bytes > limits.replayBytes) {
      const message = `The requests to replay are over the limit of ${limits.replayBytes / 1e6} MB.`;
      throw new PillionError("too_large", message, "Replay fewer of them, with `match`.");
    }
  }
  if (entries.length > 0) return entries;
  throw new PillionError(
    "not_found",
    `Capture ${capture.info.id} has no request to replay${match === "*" ? "" : " that matches"}.`,
    "List its requests. To record a whole page, start a capture with `reload` and `bodies: all`.",
  );
}
