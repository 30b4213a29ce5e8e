import type { Entry, Response } from "har-format";
import { headerValue } from "../contract/content-type.ts";
import type { Cause, ResourceType, StoredBody } from "../contract/events.ts";
import { parseUrl } from "../contract/sites.ts";
import { version } from "../contract/version.ts";
import { type Body, bodyOf, decodeBody } from "./bodies.ts";
import { indexOf } from "./indexes.ts";
import { type Exchange, timingOf } from "./request-index.ts";
import type { CaptureView } from "./view.ts";

/** HAR lets a tool add fields that begin with an underscore. `_resourceType` holds pillion's types, not Chromium's. */
type HarEntry = Pick<Entry, "startedDateTime" | "time" | "request" | "cache" | "timings" | "comment"> & {
  response: Response & { _error: string | undefined };
  _resourceType: ResourceType;
  _cause: Cause | undefined;
};

const pair = (line: string, separator: string) => {
  const at = line.indexOf(separator);
  return { name: line.slice(0, Math.max(0, at)).trim(), value: line.slice(at + 1).trim() };
};
const pairs = (headers: string[] = []) => headers.map((header) => pair(header, ":"));
const cookies = (headers: string[] | undefined, name: "cookie" | "set-cookie") =>
  pairs(headers)
    .filter((header) => header.name.toLowerCase() === name)
    .flatMap(({ value }) => value.split(";", name === "cookie" ? undefined : 1).map((cookie) => pair(cookie, "=")));

const redactedIn = (body: StoredBody | undefined) => ({ _redacted: body?.redacted });

/**
 * As the browser sent it, since tools that replay a HAR compare URLs letter for letter. A fragment is never sent.
 * The brackets of a redacted user or password would pass for those of an IPv6 address.
 */
const asSent = (url: string): string =>
  url.replace(/#.*/s, "").replace(/^\w+:\/\/[^/]*@/, (user) => user.replaceAll("[redacted]", "%5Bredacted%5D"));

/** A tool that replays a HAR sends its text as UTF-8, so other bytes go in base64. */
function contentOf(body: Body): ReturnType<typeof decodeBody> {
  const decoded = decodeBody(body);
  if (body.truncated || decoded.encoding === "base64" || Buffer.from(decoded.text).equals(body.bytes)) return decoded;
  return { text: Buffer.from(body.bytes).toString("base64"), encoding: "base64" };
}

async function entryOf(capture: CaptureView, exchange: Exchange): Promise<HarEntry> {
  const { request, response, end } = exchange;
  const { size = 0, error, cause, pending } = exchange.row;
  const sent = request.body && contentOf(await bodyOf(capture, exchange, "request"));
  const got = end?.type === "response_body" ? contentOf(await bodyOf(capture, exchange, "response")) : undefined;
  const { responseMs = 0, totalMs: ms = responseMs } = timingOf(exchange);
  const wait = response ? responseMs : ms;
  const httpVersion = response?.protocol ?? "";
  const missing =
    end?.type === "response_body"
      ? end.body.truncated
      : end?.type === "response_body_unavailable"
        ? end.reason
        : undefined;
  return {
    startedDateTime: new Date(request.time).toISOString(),
    time: ms,
    request: {
      ...{
        method: request.method,
        url: asSent(request.url),
        httpVersion,
        headersSize: -1,
        bodySize: request.body?.size ?? 0,
      },
      cookies: cookies(request.headers, "cookie"),
      headers: pairs(request.headers),
      queryString: Array.from(parseUrl(request.url)?.searchParams ?? [], ([name, value]) => ({ name, value })),
      postData: sent && {
        mimeType: request.body?.contentType ?? "",
        text: sent.text,
        // HAR has no such field for a request, but Playwright reads it.
        ...(sent.encoding === "base64" && { encoding: "base64" }),
        ...redactedIn(request.body),
        comment:
          [sent.encoding === "base64" && "in base64", request.body?.truncated].filter(Boolean).join("; ") || undefined,
      },
    },
    response: {
      ...{
        status: response?.status ?? 0,
        statusText: response?.statusText ?? "",
        httpVersion,
        headersSize: -1,
        bodySize: -1,
      },
      cookies: cookies(response?.headers, "set-cookie"),
      headers: pairs(response?.headers),
      redirectURL: headerValue(response?.headers, "location") ?? "",
      content: {
        size,
        mimeType: headerValue(response?.headers, "content-type") ?? "",
        text: got?.text,
        encoding: got?.encoding === "base64" ? "base64" : undefined,
        comment: missing,
        ...redactedIn(end?.type === "response_body" ? end.body : undefined),
      },
      _error: error,
    },
    cache: {},
    timings: { send: 0, wait, receive: ms - wait },
    comment: pending ? "It had not finished." : end ? undefined : "Its end was not recorded.",
    _resourceType: request.resourceType,
    _cause: cause,
  };
}

/** HAR 1.2, an entry at a time, in the order that the requests ended. */
export async function* harOf(capture: CaptureView): AsyncGenerator<string> {
  yield `{"log":{"version":"1.2","creator":${JSON.stringify({ name: "pillion", version })},"entries":[`;
  const { requests, withheld } = await indexOf(capture);
  let comma = "\n";
  for (const row of requests.inOrderOfEnding()) {
    yield comma + JSON.stringify(await entryOf(capture, requests.exchange(row)));
    comma = ",\n";
  }
  const damaged = requests.damagedLines;
  const {
    counts: { gaps },
    stopReason,
  } = capture.info;
  const lacks = [
    gaps + damaged > 0 && `Incomplete: the capture has ${gaps} gaps and ${damaged} damaged lines.`,
    stopReason && stopReason !== "requested" && `Incomplete: the capture ended early (${stopReason}).`,
    withheld.requests > 0 && `Requests of blocked sites left out: ${withheld.requests}.`,
  ].filter(Boolean);
  const comment = lacks.length > 0 ? `,"comment":"${lacks.join(" ")}"` : "";
  yield `\n]${comment}}}\n`;
}
