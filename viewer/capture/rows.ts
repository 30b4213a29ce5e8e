import { type FoldedRequest, RequestFold } from "../../api/captures/request-fold.ts";
import type { EventOf, LoggedEvent } from "../../api/contract/events.ts";
import { matcher, readable } from "../../api/contract/matching.ts";

/** One line of the timeline: a request with all that is known of it, or any other event. */
export interface Row {
  /** A request's id, or an event's `seq`. */
  id: string;
  event: LoggedEvent;
  /** What the filter searches, in lower case. */
  words: string;
  request?: FoldedRequest;
  /** The `seq` of the events that brought its bodies. */
  bodies?: { request?: number; response?: number };
  notes?: EventOf<"request_note">[];
  messages?: EventOf<"websocket" | "server_event">[];
}

export type RequestRow = Row & { request: FoldedRequest };

const wordsOf = (event: object): string =>
  Object.entries(event)
    .flatMap(([name, value]) => (typeof value === "string" && name !== "type" && name !== "stack" ? value : []))
    .join(" ");

/** Turns a capture's events into rows, as they come. */
export class Rows {
  readonly all: Row[] = [];
  private readonly fold = new RequestFold();
  private readonly requests: Row[] = [];
  private readonly newestAt = new Map<string, Row>();

  add(event: LoggedEvent): void {
    const request = this.fold.add(event);
    if (request) this.addToRequest(request, event);
    else {
      this.all.push({ id: String(event.seq), event, words: wordsOf(event).toLowerCase() });
      const channel = (event.type === "websocket" || event.type === "server_event") && this.newestAt.get(event.url);
      if (!channel) return;
      channel.messages ??= [];
      channel.messages.push(event);
    }
  }

  isPending({ row, end }: FoldedRequest): boolean {
    return this.fold.isPending(row, !!end);
  }

  private addToRequest(request: FoldedRequest, event: LoggedEvent): void {
    if (event.type === "request") {
      const { url, method } = event;
      const words = `${method} ${url} ${url.includes("%") ? readable(url) : ""}`.toLowerCase();
      const row = { id: event.request, event, words, request };
      this.all.push(row);
      this.requests.push(row);
      this.newestAt.set(url, row);
    }
    const row = this.requests[request.row] as Row;
    if (event.type === "response") row.words += ` ${event.status}`;
    if (event.type === "loading_failed") row.words += ` ${event.error} ${event.cause}`.toLowerCase();
    if (event.type === "request_note") row.notes = [...(row.notes ?? []), event];
    if ("body" in event && event.body)
      row.bodies = { ...row.bodies, [event.type === "response_body" ? "response" : "request"]: event.seq };
  }
}

export function isError({ event, request }: Row): boolean {
  if (request) return !!request.cause;
  return ["exception", "loading_failed"].includes(event.type) || (event.type === "console" && event.level === "error");
}

const ofEvents =
  (...types: string[]) =>
  (row: Row) =>
    types.includes(row.event.type);
const ofRequests =
  (...types: string[]) =>
  (row: Row) =>
    !!row.request && types.includes(row.request.request.resourceType);

export const kinds: Record<string, (row: Row) => boolean> = {
  All: () => true,
  Errors: isError,
  Steps: ofEvents("step", "navigation"),
  Console: ofEvents("console", "exception"),
  Fetch: ofRequests("fetch", "ping"),
  Doc: ofRequests("document", "frame"),
  JS: ofRequests("script"),
  CSS: ofRequests("stylesheet"),
  Media: ofRequests("image", "font", "media"),
  Sockets: (row) => ofEvents("websocket", "server_event")(row) || ofRequests("websocket")(row),
  Other: (row) => ofEvents("modified")(row) || ofRequests("other")(row),
};

export interface Filter {
  kind: string;
  text: string;
  /** With a search in bodies, the ids of the requests that it found. */
  found: ReadonlyMap<string, unknown> | undefined;
}

/** In order of time, which is not quite that of the log. A gap always passes, since what the filter looks for may have been in it. */
export function filterRows(rows: Row[], { kind, text, found }: Filter): Row[] {
  const isOfKind = kinds[kind] ?? (() => true);
  const matches = matcher(text.trim().toLowerCase());
  return rows
    .filter(
      (row) => row.event.type === "gap" || (isOfKind(row) && (found ? found.has(row.id) : !text || matches(row.words))),
    )
    .sort((a, b) => a.event.time - b.event.time);
}

export const endOf = ({ event, request }: Row): number => (request?.end ?? request?.response ?? event).time;

export interface Span {
  from: number;
  to: number;
}

export function spanOf(rows: Row[]): Span {
  const span = { from: rows[0]?.event.time ?? 0, to: 0 };
  for (const row of rows) {
    span.from = Math.min(span.from, row.event.time);
    span.to = Math.max(span.to, endOf(row));
  }
  return { from: span.from, to: Math.max(span.to, span.from + 1) };
}
