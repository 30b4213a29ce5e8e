import { bodyOf, decodeBody } from "../../captures/bodies.ts";
import { listEvents } from "../../captures/event-pages.ts";
import { timingOf } from "../../captures/request-index.ts";
import { describedRow, findExchange, listRequests } from "../../captures/requests.ts";
import { mimeTypeOf } from "../../contract/content-type.ts";
import { pageOf } from "../../contract/paging.ts";
import { fileResponse } from "../file-response.ts";
import type { Handlers } from "./handler.ts";

const damage = (damagedLines: number) => (damagedLines > 0 ? { damagedLines } : {});

export const captureReadingHandlers: Handlers<"list_events" | "list_requests" | "get_request" | "get_body"> = {
  async list_events({ capture: id, ...query }, { bridge, caller }) {
    const { damagedLines, ...page } = await listEvents(await bridge.recordings.caughtUp(id, caller), query);
    return { ...page, ...damage(damagedLines) };
  },

  async list_requests({ capture: id, ...query }, { bridge, caller }) {
    const capture = await bridge.recordings.caughtUp(id, caller);
    const { damagedLines, ...page } = await listRequests(capture, query);
    return { ...page, ...damage(damagedLines) };
  },

  async get_request({ capture: id, request: wanted, maxChars }, { bridge, caller }) {
    const capture = await bridge.recordings.caughtUp(id, caller);
    const { exchange, matches } = await findExchange(capture, wanted);
    const { row, request, response, end, notes } = exchange;
    const sent = request.body && decodeBody(await bodyOf(capture, exchange, "request"));
    const page = sent && pageOf(sent.text, { offset: 0, maxChars });
    return {
      ...(await describedRow(capture, exchange)),
      matches,
      timing: {
        startedAt: new Date(request.time).toISOString(),
        responseMs: timingOf(exchange).responseMs,
        totalMs: row.ms,
      },
      documentUrl: request.documentUrl,
      notes:
        notes.length > 0 ? notes.map(({ cause, reason, cookieName }) => ({ cause, reason, cookieName })) : undefined,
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
