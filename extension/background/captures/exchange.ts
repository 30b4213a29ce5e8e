import { charsetOf, isText, mimeTypeOf } from "../../../api/contract/content-type.ts";
import type { Cause, Event, EventOf, StoredBody } from "../../../api/contract/events.ts";
import { limits } from "../../../api/contract/limits.ts";
import type { CaptureOrder } from "../../../api/contract/link/calls.ts";
import { clipWithTotal } from "../../../api/contract/paging.ts";
import { fromByteString, utf8Bytes } from "../../rules/bytes.ts";
import { withMargin } from "../../rules/margin.ts";
import { serverEventReader } from "../../rules/server-events.ts";
import { tokenExpiry } from "../../rules/token-expiry.ts";
import type { ExchangeSink, RequestNote, SeenBody, SeenRequest, SeenResponse } from "./platform.ts";
import type { Unannounced } from "./unannounced.ts";

const stillArriving = "still arriving when the capture stopped";

export interface ExchangeOutlet {
  order: CaptureOrder;
  /** `data` is the body, one character for each byte. It is redacted and cut to its limit later. */
  emit(event: Event, data?: string): void;
  unannounced: Unannounced;
}

/** Turns one request's progress into events: a request, perhaps a response, and exactly one ending. */
export class Exchange implements ExchangeSink {
  private ended = false;
  private announced = false;
  private noted: Set<string> | undefined;
  private readEvents: ReturnType<typeof serverEventReader> | undefined;
  private readonly about: { request: string; url: string };

  constructor(
    id: string,
    private readonly seen: SeenRequest,
    private readonly outlet: ExchangeOutlet,
  ) {
    this.about = { request: id, url: seen.url };
    outlet.unannounced.add(this);
    // Whatever a page does must come after its own request in the log.
    if (seen.resourceType === "document") outlet.unannounced.announceAll();
  }

  /** Writes the `request` event, with what is known by now. */
  announce(): void {
    this.announced = true;
    const { time, method, resourceType, frame, documentUrl, initiator, headers, body } = this.seen;
    const origin = { frame: frame || undefined, documentUrl, initiator };
    this.emitAsSent({ type: "request", time, ...this.about, method, resourceType, ...origin, headers }, body);
    this.seen.body = undefined;
  }

  sent(headers: string[] | undefined, body?: SeenBody): void {
    if (headers) this.seen.headers = headers;
    if (!this.announced) this.seen.body = body ?? this.seen.body;
    else if (headers || (body && this.outlet.order.bodies !== "none"))
      this.emitAsSent({ type: "request_sent", time: Date.now(), ...this.about, headers }, body);
  }

  note(note: RequestNote): void {
    const key = `${note.cause} ${note.cookieName}`;
    this.noted ??= new Set();
    if (this.noted.has(key)) return;
    this.noted.add(key);
    this.emit({ type: "request_note", time: Date.now(), ...this.about, ...note });
  }

  responded({ time, fromCache, servedBy, ...response }: SeenResponse): void {
    if (this.ended) return;
    // A redirect that the browser or an extension made up came from nowhere.
    if (response.statusText !== "Internal Redirect") servedBy ??= fromCache ? "cache" : "network";
    this.emit({ type: "response", time, ...this.about, ...response, fromCache: fromCache || undefined, servedBy });
    // The token is redacted before the bridge sees it, so only this can tell.
    const expiry = response.status === 401 ? tokenExpiry(this.seen.headers) : undefined;
    if (expiry && expiry.getTime() < time)
      this.note({ cause: "auth_required", reason: `its token expired at ${expiry.toISOString()}` });
  }

  declines(contentType: string): string | undefined {
    const { bodies } = this.outlet.order;
    if (bodies === "none") return "this capture keeps no bodies";
    return bodies === "text" && contentType && !isText(contentType)
      ? `${mimeTypeOf(contentType)} is not text`
      : undefined;
  }

  streamed(time: number, bytes: Uint8Array): void {
    this.readEvents ??= serverEventReader();
    for (const { name, text } of this.readEvents(bytes))
      this.emit({
        type: "server_event",
        time,
        url: this.about.url,
        name,
        ...clipWithTotal(text, withMargin(limits.consoleChars)),
      });
  }

  body(time: number, seen: SeenBody): void {
    const declined = this.declines(seen.contentType);
    if (declined) return void this.bodyUnavailable(time, declined, seen.size);
    const { body, data } = this.keep(seen);
    this.end({ type: "response_body", time, ...this.about, body }, data);
  }

  bodyUnavailable(time: number, reason: string, size?: number): void {
    this.end({ type: "response_body_unavailable", time, ...this.about, reason, size });
  }

  cutOff(time: number, soFar?: SeenBody): void {
    const about = { time, ...this.about, unfinished: true };
    if (!soFar?.bytes || this.declines(soFar.contentType))
      return void this.end({ type: "response_body_unavailable", ...about, reason: stillArriving });
    const { body, data } = this.keep({ ...soFar, truncated: stillArriving });
    this.end({ type: "response_body", ...about, body }, data);
  }

  failed(time: number, error: string, cause: Cause): void {
    this.end({ type: "loading_failed", time, ...this.about, resourceType: this.seen.resourceType, error, cause });
  }

  private end(event: Event, data?: string): void {
    if (!this.ended) this.emit(event, data);
    this.ended = true;
  }

  private emit(event: Event, data?: string): void {
    this.outlet.unannounced.announceUpTo(this);
    this.outlet.emit(event, data);
  }

  private emitAsSent(event: EventOf<"request" | "request_sent">, body: SeenBody | undefined): void {
    const kept = body && this.outlet.order.bodies !== "none" ? this.keep(body) : undefined;
    this.outlet.emit({ ...event, body: kept?.body }, kept?.data);
  }

  private keep({ bytes, contentType, size, truncated }: SeenBody): { body: StoredBody; data: string } {
    // UTF-16 is the one charset in which the redactor could not see ASCII names.
    if (/^utf-16(le|be)?$/.test(charsetOf(contentType))) {
      bytes = utf8Bytes(new TextDecoder(charsetOf(contentType)).decode(fromByteString(bytes)));
      contentType = `${mimeTypeOf(contentType)}; charset=utf-8`;
    }
    return { body: { contentType, size, truncated }, data: bytes.slice(0, withMargin(limits.bodyBytes)) };
  }
}
