import { bodyOf, decodeBody } from "../../captures/bodies.ts";
import { findExchange, listRequests } from "../../captures/requests.ts";
import { mimeTypeOf } from "../../contract/content-type.ts";
import { brief, eventFilter } from "../../contract/event-filter.ts";
import type { LoggedEvent } from "../../contract/events.ts";
import { pageOf } from "../../contract/paging.ts";
import { fileResponse } from "../file-response.ts";
import type { Handlers } from "./handler.ts";

const damage = (damagedLines: number) => (damagedLines > 0 ? { damagedLines } : {});

export const captureReadingHandlers: Handlers<"list_events" | "list_requests" | "get_request" | "get_body"> = {
  async list_events({ capture: id, after, order, limit, offset, maxChars, ...filter }, { bridge, caller }) {
    const capture = await bridge.recordings.caughtUp(id, caller);
    const wanted = eventFilter(filter);
    const span = offset + limit;
    let kept: LoggedEvent[] = [];
    let total = 0;
    const sieve = capture.sieve();
    const damaged = await capture.read((event) => {
      if (event.seq <= after || !wanted(event)) return;
      total++;
      if (order === "newest" || (total > offset && total <= span)) kept.push(brief(event, maxChars));
      if (kept.length > 2 * span) kept = kept.slice(kept.length - span);
    }, sieve);
    return {
      events: order === "newest" ? kept.reverse().slice(offset, span) : kept,
      total,
      ...damage(damaged),
      withheld: sieve.withheld.events || undefined,
    };
  },

  async list_requests({ capture: id, ...query }, { bridge, caller }) {
    const capture = await bridge.recordings.caughtUp(id, caller);
    const { damagedLines, ...page } = await listRequests(capture, query);
    return { ...page, ...damage(damagedLines) };
  },

  async get_request({ capture: id, request: wanted, maxChars }, { bridge, caller }) {
    const capture = await bridge.recordings.caughtUp(id, caller);
    const { exchange, matches } = await findExchange(capture, wanted);
    const { row, request, response, end } = exchange;
    const sent = request.body && decodeBody(await bodyOf(capture, exchange, "request"));
    const page = sent && pageOf(sent.text, { offset: 0, maxChars });
    return {
      ...row,
      matches,
      timing: {
        startedAt: new Date(request.time).toISOString(),
        responseMs: response && Math.max(0, Math.round(response.time - request.time)),
        totalMs: row.ms,
      },
      fromCache: response?.fromCache,
      requestHeaders: request.headers ?? [],
      requestBody: page?.text,
      requestBodyEncoding: sent?.encoding,
      requestBodyTruncated: page?.truncated ? "cut at maxChars; …/body?part=request pages it" : request.body?.truncated,
      requestBodyRedacted: request.body?.redacted,
      responseHeaders: response?.headers,
      responseBody: end?.type === "response_body" ? end.body : undefined,
      bodyUnavailable: end?.type === "response_body_unavailable" ? end.reason : undefined,
    };
  },

  async get_body({ capture: id, request: wanted, part, raw, ...paging }, { bridge, caller }) {
    const capture = await bridge.recordings.caughtUp(id, caller);
    const { exchange, matches } = await findExchange(capture, wanted);
    const body = await bodyOf(capture, exchange, part);
    if (raw) return fileResponse(body.bytes, "", body.truncated);
    const { text, encoding } = decodeBody(body);
    const { text: page, ...position } = pageOf(text, paging);
    const { request, url } = exchange.request;
    const mimeType = mimeTypeOf(body.contentType);
    return {
      id: request,
      url,
      matches,
      body: page,
      encoding,
      mimeType,
      ...position,
      incomplete: body.truncated,
      redacted: body.redacted,
    };
  },
};
