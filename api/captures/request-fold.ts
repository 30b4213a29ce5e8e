import type { Cause, Event } from "../contract/events.ts";

/** The one meaning of "failed": a request got a status of 400 or more, or did not load. */
export function failureOf(event: Event): Cause | undefined {
  if (event.type === "loading_failed") return event.cause;
  if (event.type === "response" && event.status >= 400) return event.patch ? "patched" : "http_error";
  return undefined;
}

export interface FoldedRequest {
  /** Its place among the capture's requests, from 0. */
  row: number;
  /** Why it failed. An error status outranks a failure to load that follows it. */
  cause: Cause | undefined;
}

/** Joins events to their requests, holding only the unfinished ones. Each hop of a redirect is a request of its own. */
export class RequestFold {
  requests = 0;
  failed = 0;
  private readonly open = new Map<string, FoldedRequest>();

  /** Gives the request that this event is part of. One whose beginning was lost is no request. */
  add(event: Event): FoldedRequest | undefined {
    if (!("request" in event)) return undefined;
    if (event.type === "request") this.open.set(event.request, { row: this.requests++, cause: undefined });
    const request = this.open.get(event.request);
    if (!request || event.type === "request") return request;
    if (request.cause) this.failed--;
    if (event.type === "response") request.cause = failureOf(event);
    else {
      request.cause ??= failureOf(event);
      this.open.delete(event.request);
    }
    if (request.cause) this.failed++;
    return request;
  }
}
