import { PillionError } from "../contract/errors.ts";
import type { EventOf, LoggedEvent } from "../contract/events.ts";
import { searcher } from "../contract/matching.ts";
import type { RequestRow } from "../contract/operations/captures.ts";
import { shorten } from "../contract/paging.ts";
import type { Capture } from "./capture.ts";

/** The events of one request. Each hop of a redirect is a request of its own. */
export interface Exchange {
  request: EventOf<"request"> & { seq: number };
  response?: EventOf<"response">;
  end?: EventOf<"loading_failed" | "response_body" | "response_body_unavailable"> & { seq: number };
}

/** Joins events into exchanges, holding only the unfinished ones. */
export class ExchangeFold {
  private readonly open = new Map<string, Exchange>();

  constructor(private readonly wanted: (request: EventOf<"request">) => boolean) {}

  /** Gives the exchange that this event ends. */
  add(event: LoggedEvent): Exchange | undefined {
    if (!("request" in event)) return undefined;
    if (event.type === "request") return void (this.wanted(event) && this.open.set(event.request, { request: event }));
    const exchange = this.open.get(event.request);
    if (!exchange) return undefined;
    if (event.type === "response") return void Object.assign(exchange, { response: event });
    this.open.delete(event.request);
    return { ...exchange, end: event };
  }

  unfinished(): Iterable<Exchange> {
    return this.open.values();
  }
}

/** Visits each wanted exchange, and gives the number of damaged lines. */
export async function foldExchanges(
  capture: Capture,
  wanted: (request: EventOf<"request">) => boolean,
  visit: (exchange: Exchange) => void,
): Promise<number> {
  const fold = new ExchangeFold(wanted);
  const damaged = await capture.read((event) => {
    const ended = fold.add(event);
    if (ended) visit(ended);
  });
  for (const exchange of fold.unfinished()) visit(exchange);
  return damaged;
}

export function rowOf({ request, response, end }: Exchange): RequestRow {
  const failure = end?.type === "loading_failed" ? end : undefined;
  const httpError = response !== undefined && response.status >= 400;
  return {
    id: request.request,
    method: request.method,
    url: request.url,
    type: request.resourceType,
    status: response?.status,
    error: failure?.error,
    cause: httpError ? (response.patch ? "patched" : "http_error") : failure?.cause,
    ms: end && Math.max(0, Math.round(end.time - request.time)),
    size: end?.type === "response_body" ? end.body.size : end?.type === "loading_failed" ? undefined : end?.size,
  };
}

/** Finds a request by its id, or the newest whose path ends so, or else the newest whose URL matches. `matches` is set when there were several. */
export async function findExchange(
  capture: Capture,
  wanted: string,
): Promise<{ exchange: Exchange; matches?: number }> {
  const matchesUrl = searcher(wanted);
  const byId = /^r\d+$/.test(wanted);
  const endsPath = (url: string): boolean => [url, url.split(/[?#]/)[0]].some((form) => form?.endsWith(wanted));
  const rank = ({ request }: Exchange): number => request.seq + (endsPath(request.url) ? 2 ** 40 : 0);
  let newest: Exchange | undefined;
  let count = 0;
  await foldExchanges(
    capture,
    (request) => (byId ? request.request === wanted : matchesUrl(request.url)),
    (exchange) => {
      count++;
      if (!newest || rank(exchange) > rank(newest)) newest = exchange;
    },
  );
  if (newest) return { exchange: newest, ...(count > 1 && { matches: count }) };
  throw new PillionError(
    "not_found",
    `Capture ${capture.info.id} has no request "${shorten(wanted, 200)}".`,
    "List its requests to see their ids and URLs.",
  );
}
