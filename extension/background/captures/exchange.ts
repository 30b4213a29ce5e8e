import { charsetOf, isText, mimeTypeOf } from "../../../api/contract/content-type.ts";
import type { Cause, Event, StoredBody } from "../../../api/contract/events.ts";
import { limits } from "../../../api/contract/limits.ts";
import type { CaptureOrder } from "../../../api/contract/link/calls.ts";
import { clipWithTotal } from "../../../api/contract/paging.ts";
import { fromByteString, utf8Bytes } from "../../rules/bytes.ts";
import { withMargin } from "../../rules/margin.ts";
import { serverEventReader } from "../../rules/server-events.ts";
import type { ExchangeSink, SeenBody, SeenRequest, SeenResponse } from "./platform.ts";

export interface ExchangeOutlet {
  order: CaptureOrder;
  /** `data` is the body, one character for each byte. It is redacted and cut to its limit later. */
  emit(event: Event, data?: string): void;
  /** Requests whose `request` event is still held back. */
  unsent: Set<Exchange>;
}

/** Turns one request's progress into events: a request, perhaps a response, and exactly one ending. */
export class Exchange implements ExchangeSink {
  private ended = false;
  private readEvents: ReturnType<typeof serverEventReader> | undefined;
  private readonly about: { request: string; url: string };

  constructor(
    id: string,
    private readonly seen: SeenRequest,
    private readonly outlet: ExchangeOutlet,
  ) {
    this.about = { request: id, url: seen.url };
    outlet.unsent.add(this);
  }

  sent(headers?: string[], body?: SeenBody): void {
    if (!this.outlet.unsent.delete(this)) return;
    const { time, method, resourceType, frame } = this.seen;
    const kept = body && this.outlet.order.bodies !== "none" ? this.keep(body) : undefined;
    const event = {
      type: "request",
      time,
      ...this.about,
      method,
      resourceType,
      frame: frame || undefined,
      headers,
    } as const;
    this.outlet.emit({ ...event, body: kept?.body }, kept?.data);
  }

  responded({ time, fromCache, ...response }: SeenResponse): void {
    this.sent();
    if (!this.ended)
      this.outlet.emit({ type: "response", time, ...this.about, ...response, fromCache: fromCache || undefined });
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
      this.outlet.emit({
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

  failed(time: number, error: string, cause: Cause): void {
    this.end({ type: "loading_failed", time, ...this.about, resourceType: this.seen.resourceType, error, cause });
  }

  private end(event: Event, data?: string): void {
    this.sent();
    if (!this.ended) this.outlet.emit(event, data);
    this.ended = true;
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
