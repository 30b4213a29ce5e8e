import type { WebRequest } from "webextension-polyfill";
import { headerValue } from "../../../../../api/contract/content-type.ts";
import { limits, waits } from "../../../../../api/contract/limits.ts";
import type { ExchangeSink, SeenResponse } from "../../../../background/captures/platform.ts";
import type { PatchMarks } from "../../../../background/patches/patch-marks.ts";
import { byteString } from "../../../../rules/bytes.ts";
import { corsRefusal } from "../../../../rules/hidden-failures.ts";
import { withMargin } from "../../../../rules/margin.ts";
import { firefox } from "../api.ts";
import { causeOf } from "./causes.ts";
import { heardAll } from "./event-barrier.ts";
import { type RequestDetails, requestBody } from "./request-details.ts";

/** One request up to its redirect or its end. It joins webRequest's events with the body, which come in any order. */
export class RequestWatch {
  /** The response as it first came, which the browser may yet refuse. */
  early: SeenResponse | undefined;
  private filter: WebRequest.StreamFilter | undefined;
  private chunks: Uint8Array[] = [];
  private size = 0;
  /** Why there will be no body, once that is known. */
  private noBody: string | undefined;
  private bodyDone = false;
  private response: SeenResponse | undefined;
  private completedAt: number | undefined;
  private requestHeaders: string[] = [];
  /** How many chunks have been read as an event stream. */
  private streamedChunks = 0;
  private wasSent = false;
  private over = false;
  private isRedirect = false;
  private workerCheck: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly details: RequestDetails,
    private readonly sink: ExchangeSink,
    private readonly marks: PatchMarks,
    private readonly onOver: () => void,
  ) {
    this.noBody = details.type === "websocket" ? "a WebSocket has no body" : sink.declines("");
    // Attached any later than onBeforeRequest, a filter gets a cached script's bytecode in place of its source.
    if (!this.noBody) this.attachFilter();
  }

  sent(headers: string[]): void {
    if (this.wasSent) return;
    this.wasSent = true;
    this.requestHeaders = headers;
    this.sink.sent(headers, requestBody(this.details, headerValue(headers, "content-type") ?? ""));
  }

  responded(response: SeenResponse): void {
    if (this.response) return;
    this.sent([]);
    this.response = response;
    this.sink.responded({ ...response, ...this.marks.status(this.details.requestId, this.details.url) });
    // A response that fails CORS completes like any other.
    const { method, url, type } = this.details;
    const refusal =
      type !== "websocket" && !this.isRedirect && corsRefusal(method, url, this.requestHeaders, response.headers);
    if (refusal && !headerValue(this.requestHeaders, "access-control-request-method")) {
      this.sink.failed(response.time, refusal, "cors");
      return void this.end();
    }
    this.readEvents();
    const declined = this.sink.declines(this.contentType);
    if (declined) this.letGo(declined);
  }

  redirected(response: SeenResponse, to: string): void {
    this.isRedirect = true;
    const patch = this.marks.of(this.details.requestId, this.details.url);
    if (to.startsWith("data:") && patch?.rule.action === "respond") {
      const bytes = atob(to.slice(to.indexOf(",") + 1));
      this.responded({ ...response, status: 200, statusText: "", headers: [], patch: patch.id });
      this.sink.body(response.time, { bytes, contentType: "text/javascript", size: bytes.length });
    } else if (/^(moz-extension|data):/.test(to)) {
      // A blocker's stand-in script. No further event follows.
      this.sent([]);
      this.sink.failed(response.time, "replaced with a stand-in by an extension", "blocked_by_extension");
    } else {
      // One that the browser or an extension makes has no response of its own.
      const internal = { ...response, status: 307, statusText: "Internal Redirect", headers: [`Location: ${to}`] };
      this.responded(response.status >= 300 && response.status < 400 ? response : internal);
      this.sink.bodyUnavailable(response.time, "it is a redirect");
    }
    this.end();
  }

  completed(response: SeenResponse): void {
    this.responded(response);
    this.completedAt = response.time;
    this.finish();
  }

  failed(time: number, error: string): void {
    // A blocker cancels before the response starts. After that, this is the page closing an EventSource.
    if (error === "NS_ERROR_ABORT" && this.response) error = "NS_BINDING_ABORTED";
    if (error === "NS_BINDING_ABORTED" && this.streamedChunks > 0) {
      this.deliver();
      return void this.end();
    }
    this.sent([]);
    if (this.early && this.early.status >= 400 && !this.response) this.sink.responded(this.early);
    this.sink.failed(
      time,
      ...(this.marks.dropped(this.details.requestId, this.details.url) ?? ([error, causeOf(error)] as const)),
    );
    this.end();
  }

  /** Called once all events have been heard. What a service worker answers has a body but none of the later events. */
  settle(): void {
    if (this.over || !this.bodyDone || this.wasSent || this.size === 0) return;
    this.deliver();
    this.end();
  }

  /** The capture is ending. A body that is still arriving is kept as far as it got. */
  abandon(): void {
    this.sent([]);
    if (this.chunks.length > 0) this.deliver(this.bodyDone ? undefined : "still arriving when the capture stopped");
    this.end();
  }

  private get contentType(): string {
    return headerValue(this.response?.headers, "content-type") ?? "";
  }

  private attachFilter(): void {
    const filter = firefox.webRequest.filterResponseData(this.details.requestId);
    this.filter = filter;
    filter.onstart = () => this.noBody && filter.disconnect();
    filter.ondata = ({ data }) => {
      filter.write(data);
      if (this.noBody) return;
      this.chunks.push(new Uint8Array(data));
      this.size += data.byteLength;
      this.readEvents();
      if (this.size <= withMargin(limits.bodyBytes)) return;
      // Its events go on being read, and only the copy of its body is cut.
      if (this.streamedChunks > 0) {
        if (this.size - data.byteLength > withMargin(limits.bodyBytes))
          this.streamedChunks -= this.chunks.splice(-1).length;
        return;
      }
      this.deliver(`cut at ${limits.bodyBytes / 1e6} MB`);
      this.end();
    };
    filter.onstop = () => {
      filter.disconnect();
      this.bodyDone = true;
      this.finish();
      if (!this.over && this.size > 0) this.workerCheck = setTimeout(() => this.endIfFromWorker(), waits.workerCheckMs);
    };
    filter.onerror = () => {
      this.noBody ??= `Firefox would not hand it over (${filter.error})`;
      this.finish();
    };
  }

  private readEvents(): void {
    if (!this.contentType.startsWith("text/event-stream")) return;
    for (const chunk of this.chunks.slice(this.streamedChunks)) this.sink.streamed(Date.now(), chunk);
    this.streamedChunks = this.chunks.length;
  }

  private async endIfFromWorker(): Promise<void> {
    await heardAll();
    this.settle();
  }

  private finish(): void {
    if (this.over || this.completedAt === undefined) return;
    if (this.noBody) {
      const length = headerValue(this.response?.headers, "content-length") ?? "";
      this.sink.bodyUnavailable(this.completedAt, this.noBody, /^\d{1,15}$/.test(length) ? Number(length) : undefined);
    } else if (this.bodyDone) this.deliver();
    else return;
    this.end();
  }

  private deliver(truncated?: string): void {
    this.sent([]);
    const bytes = this.chunks.map(byteString).join("");
    this.sink.body(this.completedAt ?? Date.now(), {
      bytes,
      contentType: this.contentType,
      size: this.size,
      truncated,
      ...this.marks.body(this.details.requestId, this.details.url),
    });
  }

  /** Hands the rest of the response straight to the page. A filter that has not started does so in `onstart`. */
  private letGo(reason: string): void {
    this.noBody ??= reason;
    this.chunks = [];
    if (this.filter?.status === "transferringdata") this.filter.disconnect();
  }

  private end(): void {
    this.over = true;
    clearTimeout(this.workerCheck);
    this.letGo("the request is over");
    this.onOver();
  }
}
