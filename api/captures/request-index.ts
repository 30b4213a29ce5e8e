import type { Cause, EventOf, LoggedEvent, ResourceType } from "../contract/events.ts";
import type { RequestRow } from "../contract/operations/captures.ts";
import { damaged, storageFailure } from "../home/files.ts";
import { LabelColumn, NumberColumn, TextColumn } from "./columns.ts";
import { readEventAt, readLog } from "./log-reader.ts";
import { RequestFold } from "./request-fold.ts";
import { Sieve } from "./sieve.ts";

/** One request: its row in a list, and its events. */
export interface Exchange {
  row: RequestRow;
  request: EventOf<"request"> & { seq: number };
  response?: EventOf<"response"> | undefined;
  end?: (EventOf<"loading_failed" | "response_body" | "response_body_unavailable"> & { seq: number }) | undefined;
}

/** A longer URL, such as a `data:` one, stays on disk and is read when it is wanted. */
const heldUrlChars = 2_000;

/**
 * A log's requests, as rows numbered in the order that they began. A column holds what lists show or filter by.
 * All else, such as headers, stays in the log, at an offset that the row keeps.
 */
export class RequestIndex {
  damagedLines = 0;
  readonly columns = {
    /** The number in the request's id. */
    number: new NumberColumn(Float64Array),
    time: new NumberColumn(Float64Array),
    method: new LabelColumn<string>(),
    type: new LabelColumn<ResourceType>(),
    status: new LabelColumn<number>(),
    error: new LabelColumn<string>(),
    cause: new LabelColumn<Cause>(),
    ms: new NumberColumn(Float64Array),
    size: new NumberColumn(Float64Array),
  };
  private readonly urls = new TextColumn(heldUrlChars);
  // `limits.captureBytes` keeps a log under 2^31 bytes.
  private readonly offsets = {
    request: new NumberColumn(Int32Array),
    response: new NumberColumn(Int32Array),
    end: new NumberColumn(Int32Array),
  };
  private readonly fold = new RequestFold();
  private position = 0;
  private reading: Promise<void> = Promise.resolve();

  /** `visit` sees each event once, in order, so that other summaries of the log share this one pass. */
  constructor(
    private readonly path: string,
    private readonly visit: (event: LoggedEvent) => void = () => {},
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
    return this.urls.get(row) ?? (this.event(row, "request") as Exchange["request"]).url;
  }

  row(row: number): RequestRow {
    const { number, method, type, status, error, cause, ms, size } = this.columns;
    return {
      id: `r${number.get(row)}`,
      method: method.get(row) as string,
      url: this.url(row),
      type: type.get(row) as ResourceType,
      status: status.get(row),
      error: error.get(row),
      cause: cause.get(row),
      ms: ms.get(row),
      size: size.get(row),
    };
  }

  /** Reads this request's own lines of the log, and no others. */
  exchange(row: number): Exchange {
    const [request, response, end] = (["request", "response", "end"] as const).map((part) => this.event(row, part));
    return { row: this.row(row), request, response, end } as Exchange;
  }

  private event(row: number, part: keyof RequestIndex["offsets"]): LoggedEvent | undefined {
    const offset = this.offsets[part].get(row);
    if (offset === undefined) return undefined;
    let event: LoggedEvent | undefined;
    try {
      event = readEventAt(this.path, offset);
    } catch (error) {
      throw storageFailure(this.path, error);
    }
    if (event && "request" in event && numberOf(event.request) === this.columns.number.get(row)) return event;
    throw damaged(this.path, "it was changed while it was being read.");
  }

  private async readOn(): Promise<void> {
    for await (const batch of readLog(this.path, this.position)) {
      batch.events.forEach((event, at) => {
        try {
          if (!this.sieve.passes(event)) return;
          this.add(event, batch.offsets[at] as number);
          this.visit(event);
        } catch {
          // The line is JSON, but lacks a field that its type must have.
          this.damagedLines++;
        }
      });
      this.damagedLines += batch.damaged;
      this.position = batch.end;
    }
  }

  private add(event: LoggedEvent, offset: number): void {
    if (!("request" in event)) return;
    const { columns, offsets } = this;
    // These come first, so that a line with no id or URL throws before it has become a row.
    if (event.type === "request") {
      columns.number.set(this.size, numberOf(event.request));
      this.urls.set(this.size, event.url);
    }
    const folded = this.fold.add(event);
    if (!folded) return;
    const { row } = folded;
    columns.cause.set(row, folded.cause);
    if (event.type === "request") {
      offsets.request.set(row, offset);
      columns.time.set(row, event.time);
      columns.method.set(row, event.method);
      columns.type.set(row, event.resourceType);
    } else if (event.type === "response") {
      offsets.response.set(row, offset);
      columns.status.set(row, event.status);
    } else {
      offsets.end.set(row, offset);
      columns.ms.set(row, Math.max(0, Math.round(event.time - (columns.time.get(row) ?? event.time))));
      if (event.type === "loading_failed") columns.error.set(row, event.error);
      else columns.size.set(row, event.type === "response_body" ? event.body.size : event.size);
    }
  }
}

/** The number in a request's id: 12 for "r12". */
export const numberOf = (id: string): number => Number(id.slice(1));
