import type { Protocol } from "devtools-protocol";
import { headerValue, mimeTypeOf } from "../../../../../api/contract/content-type.ts";
import { messageOf } from "../../../../../api/contract/errors.ts";
import type { Cause } from "../../../../../api/contract/events.ts";
import { limits } from "../../../../../api/contract/limits.ts";
import type { ExchangeSink, SeenResponse } from "../../../../background/captures/platform.ts";
import type { PatchMarks } from "../../../../background/patches/patch-marks.ts";
import { fromByteString, utf8Bytes } from "../../../../rules/bytes.ts";
import { withMargin } from "../../../../rules/margin.ts";
import type { Session } from "../debugger/session.ts";
import { headerLines, requestBody } from "./request-details.ts";

/** The headers as they went over the network, cookies included. They come apart from a request, early or late. */
export interface RawHeaders {
  request?: Protocol.Network.Headers;
  response?: Protocol.Network.ResponseReceivedExtraInfoEvent;
}

/** One request up to its redirect or its end. */
export class RequestWatch {
  cached = false;
  private response: SeenResponse | undefined;
  private awaitsRawHeaders = false;
  private reported = false;
  private size = 0;
  /** The bytes so far of an event stream, which is read as it comes. */
  private stream: Promise<string> | undefined;
  private ending: (() => Promise<void> | void) | undefined;
  private done: Promise<void> | undefined;

  constructor(
    private readonly id: string,
    private readonly request: Protocol.Network.Request,
    public session: Session,
    public raw: RawHeaders,
    private readonly sink: ExchangeSink,
    private readonly marks: PatchMarks,
    private readonly onOver: () => void,
  ) {}

  get url(): string {
    return this.request.url;
  }

  /** Set once only the reading of its body is left. */
  get finishing(): Promise<void> | undefined {
    return this.done;
  }

  responded(response: SeenResponse, awaitsRawHeaders: boolean): void {
    this.response = { ...response, ...this.marks.status(this.id, this.url) };
    this.awaitsRawHeaders = awaitsRawHeaders && !response.fromCache && !this.marks.of(this.id, this.url);
    if (mimeTypeOf(this.contentType) === "text/event-stream" && !this.declined) this.stream = this.startStream();
    this.advance();
  }

  received(length: number, time: number, data: string | undefined): void {
    if (data) this.stream = this.stream?.then((soFar) => this.addToStream(soFar, data));
    this.size += length;
    if (this.size <= withMargin(limits.bodyBytes) || this.declined || this.stream) return;
    this.end(() => this.readSoFar(time, `cut at ${limits.bodyBytes / 1e6} MB`));
  }

  redirected(time: number): void {
    this.end(() => this.sink.bodyUnavailable(time, "it is a redirect"));
  }

  finished(time: number): void {
    this.end(() => this.readBody(time));
  }

  failed(time: number, error: string, cause: Cause): void {
    this.awaitsRawHeaders = false;
    // Chromium also calls it an abort when the page closes a stream, or has no body to read.
    if (cause === "aborted_by_page" && this.response && (this.stream || this.size === 0)) {
      return void this.end(() =>
        this.stream ? this.readBody(time) : this.sink.bodyUnavailable(time, "the page got no body"),
      );
    }
    this.end(() => this.sink.failed(time, error, cause));
  }

  /** The capture is ending. A body that is still arriving is kept as far as it got. */
  abandon(): Promise<void> | undefined {
    this.awaitsRawHeaders = false;
    const arriving = this.response && !this.declined;
    this.end(() => (arriving ? this.readSoFar(Date.now(), "still arriving when the capture stopped") : undefined));
    return this.done;
  }

  advance(): void {
    if (this.done || (this.awaitsRawHeaders && !this.raw.response)) return;
    if (this.response || this.ending) this.report();
    if (this.ending) this.done = Promise.resolve(this.ending()).finally(this.onOver);
  }

  private end(ending: () => Promise<void> | void): void {
    this.ending ??= ending;
    this.advance();
  }

  private get contentType(): string {
    return headerValue(this.response?.headers, "content-type") ?? "";
  }

  private get declined(): string | undefined {
    return this.sink.declines(this.contentType);
  }

  private report(): void {
    if (this.reported) return;
    this.reported = true;
    const headers = headerLines(this.raw.request ?? this.request.headers);
    this.sink.sent(headers, requestBody(this.request, headerValue(headers, "content-type") ?? ""));
    const { response: raw } = this.raw;
    // A response that the page may not see, as when CORS fails, is known only from its raw headers.
    const response =
      this.response ??
      (raw && {
        time: Date.now(),
        status: raw.statusCode,
        statusText: "",
        protocol: undefined,
        fromCache: false,
        headers: [],
      });
    if (!response) return;
    if (raw?.statusCode === 304 && response.status !== 304) this.sink.responded({ ...response, fromCache: true });
    // What a patch gave the page is not what came over the network.
    else
      this.sink.responded(
        raw && !this.marks.of(this.id, this.url) ? { ...response, headers: headerLines(raw.headers) } : response,
      );
  }

  private async startStream(): Promise<string> {
    const answer = await this.session
      .send("Network.streamResourceContent", { requestId: this.id })
      .catch(() => undefined);
    const finished = answer
      ? undefined
      : await this.session.send("Network.getResponseBody", { requestId: this.id }).catch(() => undefined);
    return this.addToStream(
      "",
      answer?.bufferedData ?? (finished?.base64Encoded ? finished.body : btoa(utf8Bytes(finished?.body ?? ""))),
    );
  }

  private addToStream(soFar: string, base64: string): string {
    const bytes = atob(base64);
    this.sink.streamed(Date.now(), fromByteString(bytes));
    return soFar.length > withMargin(limits.bodyBytes) ? soFar : soFar + bytes;
  }

  private async readBody(time: number): Promise<void> {
    const { declined, contentType, size } = this;
    if (declined) return this.sink.bodyUnavailable(time, declined, size);
    const patched = this.marks.body(this.id, this.url);
    if (patched) return this.sink.body(time, { ...patched, contentType });
    if (this.stream) return this.sink.body(time, { bytes: await this.stream, contentType, size });
    try {
      const { body, base64Encoded } = await this.session.send("Network.getResponseBody", { requestId: this.id });
      const bytes = base64Encoded ? atob(body) : utf8Bytes(body);
      if (!bytes && size > 0) throw new Error("it was not kept");
      // Text comes decoded, whatever its charset was.
      const type =
        base64Encoded || !/charset=(?!"?utf-8)/i.test(contentType)
          ? contentType
          : `${mimeTypeOf(contentType)}; charset=utf-8`;
      this.sink.body(time, { bytes, contentType: type, size: size || bytes.length });
    } catch (error) {
      if (size === 0 && !this.response?.fromCache) this.sink.body(time, { bytes: "", contentType, size });
      else this.sink.bodyUnavailable(time, `the browser would not hand it over (${reasonIn(error)})`, size);
    }
  }

  private async readSoFar(time: number, truncated: string): Promise<void> {
    if (this.stream)
      return this.sink.body(time, {
        bytes: await this.stream,
        contentType: this.contentType,
        size: this.size,
        truncated,
      });
    const answer = await this.session
      .send("Network.streamResourceContent", { requestId: this.id })
      .catch(() => undefined);
    // It has finished since, then.
    if (!answer) return this.readBody(time);
    const bytes = atob(answer.bufferedData);
    if (bytes) this.sink.body(time, { bytes, contentType: this.contentType, size: bytes.length, truncated });
    else this.sink.bodyUnavailable(time, truncated);
  }
}

const reasonIn = (error: unknown): string => /"message":"([^"]*)"/.exec(messageOf(error))?.[1] ?? messageOf(error);
