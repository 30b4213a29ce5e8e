import type { Event, ServedBy } from "../contract/events.ts";
import { shorten } from "../contract/paging.ts";
import { servedByOf } from "../contract/served-by.ts";
import { counted, oneRow, size, words } from "./words.ts";

export const shortUrl = (url: string): string => shorten(url, 200);

/** Says that a stored body is not what the page sent or got. */
export const redactions = (count: number | undefined, body = ""): string | undefined =>
  count ? `[${body}${counted(count, "secret")} redacted]` : undefined;

/** The network is the usual answer, and goes unsaid. */
export const servedByWord = (servedBy: ServedBy | undefined): string | undefined =>
  servedBy && { network: undefined, cache: "cached", service_worker: "by service worker", patch: "by patch" }[servedBy];

function detail(event: Event): string {
  switch (event.type) {
    case "request":
      return words(
        event.request,
        event.method,
        event.resourceType,
        shortUrl(event.url),
        redactions(event.body?.redacted),
      );
    case "request_sent":
      return words(
        event.request,
        event.headers && counted(event.headers.length, "header"),
        event.body && size(event.body.size),
        redactions(event.body?.redacted),
      );
    case "request_note":
      return words(event.request, event.cause, event.cookieName, event.reason);
    case "response":
      return words(event.request, event.status, servedByWord(servedByOf(event)), shortUrl(event.url));
    case "loading_failed":
      return words(event.request, event.resourceType, shortUrl(event.url), event.cause, `(${event.error})`);
    case "response_body":
      return words(
        event.request,
        size(event.body.size),
        event.body.truncated && `(${event.body.truncated})`,
        redactions(event.body.redacted),
      );
    case "response_body_unavailable":
      return words(event.request, event.reason);
    case "console":
    case "exception":
      return words(
        event.type === "console" && event.level,
        event.text,
        event.totalChars && `… (${event.totalChars} characters)`,
        event.source && (event.type === "exception" || event.level === "error") && `at ${shortUrl(event.source)}`,
        ...(event.stack?.match(/^Caused by: .*/gm) ?? []).map((cause) => shorten(cause, 200)),
      );
    case "modified":
      return words(event.patch, event.action, event.method, shortUrl(event.url));
    case "websocket":
    case "server_event":
      return words(
        event.type === "websocket" ? words(event.direction, event.binary && "base64") : event.name,
        shortUrl(event.url),
        event.text,
        event.totalChars && `… (${event.totalChars} characters)`,
      );
    case "step":
      return words(
        event.action,
        event.role,
        event.name && JSON.stringify(event.name),
        event.frame !== undefined && `in ${shortUrl(event.url)}`,
      );
    case "navigation":
      return shortUrl(event.url);
    case "gap":
      return words(event.lost !== null && `${event.lost} lost:`, event.reason);
  }
}

export function eventLine(event: Event & { seq?: number }): string {
  return oneRow(words(event.seq, event.type, detail(event)));
}
