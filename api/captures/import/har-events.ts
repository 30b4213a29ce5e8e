import { charsetOf, headerValue, isText, mimeTypeOf } from "../../contract/content-type.ts";
import { type Event, type ResourceType, resourceType, type StoredBody } from "../../contract/events.ts";
import { chromiumCause, firefoxCause } from "../../contract/network-errors.ts";
import { parseUrl } from "../../contract/sites.ts";
import type { HarContent, HarEntry, HarPairs } from "./har-entry.ts";
import type { Imported } from "./reader.ts";

/** Chrome's types and the values of Sec-Fetch-Dest, where they are not pillion's own. */
const otherNames = new Map<string, ResourceType>([
  ["xhr", "fetch"],
  ["empty", "fetch"],
  ["eventsource", "fetch"],
  ["iframe", "frame"],
  ["style", "stylesheet"],
  ["worker", "script"],
  ["audio", "media"],
  ["video", "media"],
  ["preflight", "other"],
  ["manifest", "other"],
]);
const byMimeType: [RegExp, ResourceType][] = [
  [/^text\/html/, "document"],
  [/^text\/css/, "stylesheet"],
  [/(java|ecma)script/, "script"],
  [/^image\//, "image"],
  [/font/, "font"],
  [/^(audio|video)\//, "media"],
];

const named = (name = ""): ResourceType | undefined => otherNames.get(name) ?? resourceType.safeParse(name).data;

/** HTTP/2's pseudo-headers repeat the URL. Firefox joins repeated headers with line breaks. */
function headerLines(headers: HarPairs, cookies: HarPairs, cookieHeader: "cookie" | "set-cookie"): string[] {
  const lines = (headers ?? [])
    .filter(({ name }) => !name.startsWith(":"))
    .flatMap(({ name, value }) =>
      String(value ?? "")
        .split(/\r?\n/)
        .map((part) => `${name}: ${part}`),
    );
  if (!cookies?.length || headerValue(lines, cookieHeader) !== undefined) return lines;
  const pairs = cookies.map(({ name, value }) => `${name}=${value ?? ""}`);
  return [
    ...lines,
    ...(cookieHeader === "cookie" ? [pairs.join("; ")] : pairs).map((pair) => `${cookieHeader}: ${pair}`),
  ];
}

function bodyIn(
  content: HarContent | null | undefined,
  headers: string[],
): { body: StoredBody; data: Buffer } | undefined {
  if (!content) return undefined;
  let contentType = headerValue(headers, "content-type") ?? content.mimeType?.replace(/^x-unknown$/, "") ?? "";
  const fields = content.params?.map(({ name, value }): [string, string] => [name, String(value ?? "")]) ?? [];
  const text = content.text || String(new URLSearchParams(fields));
  if (!text) return undefined;
  // Firefox has called text base64 that was not.
  const isBase64 =
    (content.encoding === "base64" || /^in base64/.test(content.comment ?? "")) && !/[^\w+/=\r\n-]/.test(text);
  let bytes = Buffer.from(text, isBase64 ? "base64" : "utf8");
  const charset = charsetOf(contentType);
  // UTF-16 is the one charset in which the redactor could not see ASCII names.
  const isWide = isBase64 && /^utf-16(le|be)?$/.test(charset);
  if (isWide) bytes = Buffer.from(new TextDecoder(charset).decode(bytes));
  if (isWide || (!isBase64 && charset !== "utf-8")) contentType = `${mimeTypeOf(contentType)}; charset=utf-8`;
  let truncated = /cut at .*|still arriving.*|without .*/.exec(content.comment ?? "")?.[0];
  if (!content.text && /^multipart/i.test(contentType)) {
    contentType = "application/x-www-form-urlencoded";
    truncated = "a multipart form, kept URL-encoded and without its files";
  }
  // Firefox keeps only the start of a long body. No charset takes more than twice UTF-8's room.
  const isShort = (content.size ?? 0) > bytes.length * (isText(contentType) && /^utf-16/.test(charset) ? 2 : 1) + 3;
  if (isShort && !content._redacted) truncated ??= "the HAR has only part of it";
  const size = truncated ? (content.size ?? bytes.length) : bytes.length;
  return { body: { contentType, size, truncated, redacted: content._redacted }, data: bytes };
}

/** Turns a HAR's entries into events, and counts what they lack. */
export class HarEvents {
  skipped = 0;
  private bodiesLacking = 0;
  private unexplained = 0;
  private readonly pagesWithDocument = new Set<string>();

  of(entry: HarEntry, id: string): Imported[] {
    const { startedDateTime: time, request, response } = entry;
    const { url } = request;
    const method = request.method.toUpperCase();
    const status = Math.max(0, response?.status ?? 0);
    if (method === "CONNECT" ? status === 200 : !/^(http|ws)s?:$/.test(parseUrl(url)?.protocol ?? "")) {
      this.skipped++;
      return [];
    }
    const sent = headerLines(request.headers, request.cookies, "cookie");
    const headers = headerLines(response?.headers, response?.cookies, "set-cookie");
    if (response?.redirectURL && !headerValue(headers, "location")) headers.push(`location: ${response.redirectURL}`);
    const type = this.typeOf(entry, sent, status);
    const upload = bodyIn(request.postData, sent);
    const about = { request: id, url };
    const endTime = time + (entry.time ?? 0);
    const origin = { resourceType: type, initiator: entry._initiator?.url };
    const group: Imported[] = [
      {
        event: { type: "request", time, ...about, method, ...origin, headers: sent, body: upload?.body },
        data: upload?.data,
      },
    ];
    if (status > 0) {
      const fromCache = !!entry._fromCache || /cache/i.test(entry._fetchType ?? "") || undefined;
      const byWorker = response?._fetchedViaServiceWorker || /worker/i.test(entry._fetchType ?? "");
      group.push({
        event: {
          ...{
            type: "response",
            time: Math.max(time, endTime - (entry.timings?.receive ?? 0)),
            ...about,
            status,
            headers,
          },
          ...{
            statusText: response?.statusText,
            protocol: response?.httpVersion?.toLowerCase() || undefined,
            fromCache,
          },
          servedBy: byWorker ? "service_worker" : fromCache ? "cache" : undefined,
        },
      });
    }
    for (const { type: way, time: seconds, opcode, data: text } of entry._webSocketMessages ?? []) {
      const message = { time: seconds ? seconds * 1_000 : time, url, text, binary: opcode === 2 || undefined };
      group.push({ event: { type: "websocket", direction: way === "send" ? "sent" : "received", ...message } });
    }
    return [...group, this.ending(entry, { time: endTime, ...about }, type, status, headers)];
  }

  notes(): string[] {
    return [
      "A HAR has only requests: the console, exceptions and the page itself are not in it.",
      this.bodiesLacking > 0 && `Response bodies that it lacks, in whole or in part: ${this.bodiesLacking}.`,
      this.unexplained > 0 &&
        `Requests with no response and no reason, perhaps blocked or unfinished: ${this.unexplained}.`,
      this.skipped > 0 && `Entries left out, being a proxy's tunnels or not web addresses: ${this.skipped}.`,
    ].filter((note) => note !== false);
  }

  private ending(
    { request, response, comment, _cause }: HarEntry,
    about: { time: number; request: string; url: string },
    type: ResourceType,
    status: number,
    headers: string[],
  ): Imported {
    const unfinished = comment === "It had not finished." || undefined;
    const error = response?._error || response?._failureText || (response?._charlesStatus === "FAILED" && "failed");
    if (error || (status === 0 && !unfinished)) {
      if (!error) this.unexplained++;
      const cause =
        _cause ??
        (error ? ((/^NS_/.test(error) ? undefined : chromiumCause(error)) ?? firefoxCause(error)) : undefined);
      const failure = { error: error || "the HAR has no response", cause: cause ?? "unknown" };
      return { event: { type: "loading_failed", ...about, resourceType: type, ...failure } };
    }
    const content = response?.content;
    const kept = bodyIn(content, headers);
    const hasNone = status < 200 || status === 204 || Math.floor(status / 100) === 3 || request.method === "HEAD";
    const isEmpty = content?.size === 0 && !content.comment && !Number(headerValue(headers, "content-length"));
    if (kept ? kept.body.truncated : !hasNone && !isEmpty) this.bodiesLacking++;
    if (kept) return { event: { type: "response_body", ...about, unfinished, body: kept.body }, data: kept.data };
    if (isEmpty && !hasNone) {
      const body = { contentType: headerValue(headers, "content-type") ?? "", size: 0 };
      return { event: { type: "response_body", ...about, unfinished, body }, data: Buffer.alloc(0) };
    }
    const reason = hasNone ? "it has none" : "the HAR does not hold it";
    const event: Event = {
      type: "response_body_unavailable",
      ...about,
      unfinished,
      reason,
      size: content?.size && Math.round(content.size),
    };
    return { event };
  }

  /** Only Chrome and pillion name the type, and Chrome calls a frame a document. */
  private typeOf(
    { _resourceType, request, response, pageref }: HarEntry,
    sent: string[],
    status: number,
  ): ResourceType {
    if (status === 101 || request.url.startsWith("ws")) return "websocket";
    const destination = named(headerValue(sent, "sec-fetch-dest"));
    const accepted = headerValue(sent, "accept")?.split(",")[0];
    const got = mimeTypeOf(response?.content?.mimeType ?? "");
    const guessFrom = (mimeType = "") => byMimeType.find(([pattern]) => pattern.test(mimeType))?.[1];
    // An error page is HTML whatever was asked for.
    const guess =
      guessFrom(accepted) ?? (got === "text/html" && (accepted || status >= 400) ? undefined : guessFrom(got));
    const byName = /\.m?js$/.test(parseUrl(request.url)?.pathname ?? "") ? "script" : "fetch";
    const type = named(_resourceType) ?? destination ?? guess ?? byName;
    if (type !== "document") return type;
    if (destination ? destination === "frame" : pageref && this.pagesWithDocument.has(pageref)) return "frame";
    if (pageref && Math.floor(status / 100) !== 3) this.pagesWithDocument.add(pageref);
    return type;
  }
}
