import type { Cause, EventOf, LoggedEvent, ResourceType, ServedBy, StoredBody } from "../contract/events.ts";
import type { RequestRow } from "../contract/operations/captures.ts";
import { servedByOf } from "../contract/served-by.ts";
import { damaged, storageFailure } from "../home/files.ts";
import { LabelColumn, NumberColumn, TextColumn } from "./columns.ts";
import { readEventAt, readLog } from "./log-reader.ts";
import { asSent, type Ending, type FoldedRequest, RequestFold } from "./request-fold.ts";
import { Sieve } from "./sieve.ts";

/** One request: its row in a list, and its events. */
export interface Exchange {
  row: RequestRow;
  /** With the headers and the body of any `request_sent`. */
  request: EventOf<"request">;
  response?: EventOf<"response"> | undefined;
  end?: Ending | undefined;
  notes: EventOf<"request_note">[];
  bodies: Record<BodyPart, BodyFile | undefined>;
}

export type BodyPart = "request" | "response";

/** A stored body's file is named by the `seq` of the event that brought it. */
export interface BodyFile {
  seq: number;
  contentType: string;
  truncated: string | undefined;
}

class BodyColumn {
  private readonly seq = new NumberColumn(Int32Array);
  private readonly contentType = new LabelColumn<string>();
  private readonly truncated = new LabelColumn<string>();

  get(row: number): BodyFile | undefined {
    const seq = this.seq.get(row);
    if (seq === undefined) return undefined;
    return { seq, contentType: this.contentType.get(row) ?? "", truncated: this.truncated.get(row) };
  }

  set(row: number, seq: number, { contentType, truncated }: StoredBody): void {
    this.seq.set(row, seq);
    // Each multipart body has a boundary of its own, which would make every label a new one.
    this.contentType.set(row, contentType.replace(/;\s*boundary=[^;]*/i, ""));
    this.truncated.set(row, truncated);
  }
}

/** A longer URL, such as a `data:` one, stays on disk and is read when it is wanted. */
const heldUrlChars = 2_000;

/**
 * A log's requests, as rows numbered in the order that they began. A column holds what lists show or filter by.
 * All else, such as headers, stays in the log, at an offset that the row keeps.
 */
export class RequestIndex {
  damagedLines = 0;
  /** How many events, of any type, can be read with `nthEvent`. */
  events = 0;
  readonly columns = {
    /** The number in the request's id. */
    number: new NumberColumn(Float64Array),
    time: new NumberColumn(Float64Array),
    method: new LabelColumn<string>(),
    type: new LabelColumn<ResourceType>(),
    status: new LabelColumn<number>(),
    error: new LabelColumn<string>(),
    cause: new LabelColumn<Cause>(),
    servedBy: new LabelColumn<ServedBy>(),
    ms: new NumberColumn(Float64Array),
    size: new NumberColumn(Float64Array),
  };
  readonly bodies = { request: new BodyColumn(), response: new BodyColumn() };
  readonly fold = new RequestFold();
  private readonly urls = new TextColumn(heldUrlChars);
  // `limits.captureBytes` keeps a log under 2^31 bytes.
  private readonly offsets = {
    request: new NumberColumn(Int32Array),
    sentHeaders: new NumberColumn(Int32Array),
    sentBody: new NumberColumn(Int32Array),
    response: new NumberColumn(Int32Array),
    end: new NumberColumn(Int32Array),
  };
  private readonly eventOffsets = new NumberColumn(Int32Array);
  private readonly noteOffsets = new Map<number, number[]>();
  private position = 0;
  private reading: Promise<void> = Promise.resolve();

  /** `visit` sees each event once, in order, so that other summaries of the log share this one pass. */
  constructor(
    private readonly path: string,
    private readonly visit: (
      event: LoggedEvent,
      folded: FoldedRequest | undefined,
      fold: RequestFold,
    ) => void = () => {},
    private readonly sieve: Sieve = new Sieve(),
  ) {}

  get size(): number {
    return this.fold.requests;
  }

  /** Reads what the log has gained since the last call. */
  catchUp(): Promise<void> {
    const read = (): Promise<void> => this.readOn().catch((error) => Promise.reject(storageFailure(this.path, error)));
    this.reading = this.reading.then(read, read);
    return this.reading;
  }

  /** The rows that pass a test, oldest first. */
  select(wanted: (row: number) => boolean = () => true): number[] {
    const rows: number[] = [];
    for (let row = 0; row < this.size; row++) if (wanted(row)) rows.push(row);
    return rows;
  }

  /** Every row, in the order that the requests ended, with the unfinished ones last. */
  inOrderOfEnding(): number[] {
    const endOf = (row: number): number => this.offsets.end.get(row) ?? this.position;
    return this.select().sort((a, b) => endOf(a) - endOf(b));
  }

  url(row: number): string {
    return this.urls.get(row) ?? this.beginning(row).url;
  }

  isPending(row: number): boolean {
    return this.fold.isPending(row, this.offsets.end.get(row) !== undefined);
  }

  /** The `request` event as it was written, read from the log. */
  beginning(row: number): EventOf<"request"> {
    return this.event(row, this.offsets.request.get(row)) as EventOf<"request">;
  }

  row(row: number): RequestRow {
    const { number, method, type, status, error, cause, servedBy, ms, size } = this.columns;
    return {
      id: `r${number.get(row)}`,
      method: method.get(row) as string,
      url: this.url(row),
      type: type.get(row) as ResourceType,
      status: status.get(row),
      error: error.get(row),
      cause: cause.get(row),
      pending: this.isPending(row) || undefined,
      servedBy: servedBy.get(row),
      ms: ms.get(row),
      size: size.get(row),
    };
  }

  /** Reads this request's own lines of the log, and no others. */
  exchange(row: number): Exchange {
    const read = (part: keyof RequestIndex["offsets"]) => this.event(row, this.offsets[part].get(row));
    const sent = [read("sentBody"), read("sentHeaders")].filter((event) => event?.type === "request_sent");
    return {
      row: this.row(row),
      request: sent.reduce(asSent, this.beginning(row)),
      response: read("response"),
      end: read("end"),
      notes: (this.noteOffsets.get(row) ?? []).map((offset) => this.event(row, offset)),
      bodies: { request: this.bodies.request.get(row), response: this.bodies.response.get(row) },
    } as Exchange;
  }

  nthEvent(n: number): LoggedEvent {
    return this.readAt(this.eventOffsets.get(n) as number, () => true);
  }

  private event(row: number, offset: number | undefined): LoggedEvent | undefined {
    if (offset === undefined) return undefined;
    const number = this.columns.number.get(row);
    return this.readAt(offset, (event) => "request" in event && numberOf(event.request) === number);
  }

  private readAt(offset: number, isExpected: (event: LoggedEvent) => boolean): LoggedEvent {
    let event: LoggedEvent | undefined;
    try {
      event = readEventAt(this.path, offset);
    } catch (error) {
      throw storageFailure(this.path, error);
    }
    if (event && isExpected(event)) return event;
    throw damaged(this.path, "it was changed while it was being read.");
  }

  private async readOn(): Promise<void> {
    for await (const batch of readLog(this.path, this.position)) {
      batch.events.forEach((event, at) => {
        try {
          if (!this.sieve.passes(event)) return;
          const offset = batch.offsets[at] as number;
          this.visit(event, this.add(event, offset), this.fold);
          this.eventOffsets.set(this.events++, offset);
        } catch {
          // The line is JSON, but lacks a field that its type must have.
          this.damagedLines++;
        }
      });
      this.damagedLines += batch.damaged;
      this.position = batch.end;
    }
  }

  private add(event: LoggedEvent, offset: number): FoldedRequest | undefined {
    const { columns, offsets } = this;
    // These come first, so that a line with no id or URL throws before it has become a row.
    if (event.type === "request") {
      columns.number.set(this.size, numberOf(event.request));
      this.urls.set(this.size, event.url);
    }
    const folded = this.fold.add(event);
    if (!folded || !("request" in event)) return undefined;
    const { row } = folded;
    columns.cause.set(row, folded.cause);
    if (event.type === "request") {
      offsets.request.set(row, offset);
      columns.time.set(row, event.time);
      columns.method.set(row, event.method);
      columns.type.set(row, event.resourceType);
      if (event.body) this.bodies.request.set(row, event.seq, event.body);
    } else if (event.type === "request_sent") {
      if (event.headers) offsets.sentHeaders.set(row, offset);
      if (event.body) {
        offsets.sentBody.set(row, offset);
        this.bodies.request.set(row, event.seq, event.body);
      }
    } else if (event.type === "request_note") {
      this.noteOffsets.set(row, [...(this.noteOffsets.get(row) ?? []), offset]);
    } else if (event.type === "response") {
      offsets.response.set(row, offset);
      columns.status.set(row, event.status);
      columns.servedBy.set(row, servedByOf(event));
    } else {
      offsets.end.set(row, offset);
      if (!this.isPending(row)) columns.ms.set(row, timingOf(folded).totalMs);
      if (event.type === "loading_failed") columns.error.set(row, event.error);
      else columns.size.set(row, event.type === "response_body" ? event.body.size : event.size);
      if (event.type === "response_body") this.bodies.response.set(row, event.seq, event.body);
    }
    return folded;
  }
}

/** A browser stamps a response and its end in different processes, so the end can seem to come first. */
export function timingOf({ request, response, end }: Pick<Exchange, "request" | "response" | "end">): {
  responseMs: number | undefined;
  totalMs: number | undefined;
} {
  const totalMs = end && Math.max(0, Math.round(end.time - request.time));
  const responseMs = response && Math.max(0, Math.round(response.time - request.time));
  return { responseMs: responseMs && Math.min(responseMs, totalMs ?? responseMs), totalMs };
}

/** The number in a request's id: 12 for "r12". */
export const numberOf = (id: string): number => Number(id.slice(1));
