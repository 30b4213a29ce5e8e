import { headerValue } from "../../contract/content-type.ts";
import { limits } from "../../contract/limits.ts";
import type { PageState } from "../../contract/page-state.ts";
import { shorten } from "../../contract/paging.ts";
import type { FoldedRequest } from "../request-fold.ts";
import { type Fault, faultOf, pathOf } from "./fault.ts";
import type { Judged, StoredRequests } from "./stored.ts";

const pollingWords =
  /poll|comet|subscri|listen|watch|stream|channel|realtime|updates|notif|\b(events|wait|timeout|sync|live)\b/i;
const urlsNamed = 3;

/** An answer that has begun and is meant to go on, or a request whose answer nothing waits for. */
function isStream({ request, response }: FoldedRequest): boolean {
  if (request.resourceType === "ping" || request.resourceType === "media") return true;
  const type = headerValue(response?.headers, "content-type") ?? "";
  return (
    !!response && (request.resourceType === "websocket" || /event-stream|mixed-replace|ndjson|json-seq/.test(type))
  );
}

/** Nothing on the network tells a long poll from a request that hangs, so the page decides. */
function holdsPageUp({ request, response }: FoldedRequest, page: PageState | undefined, polled: Set<string>): boolean {
  const isStuck = !!(page?.blank || page?.waiting);
  const { resourceType, url } = request;
  if (resourceType !== "fetch") {
    const blocksLoad = /document|script|stylesheet/.test(resourceType) && !!page && page.loadedForMs === undefined;
    return !response || blocksLoad;
  }
  if (page?.blank) return true;
  if (polled.has(pathOf(url)) || pollingWords.test(url.replace(/^\w+:\/\/[^/]*/, ""))) return false;
  return isStuck || (!response && !page?.hasContent);
}

export function hungRequests(stored: StoredRequests, page: PageState | undefined, endTime: number): Judged {
  const { fold } = stored.index;
  const open = fold.pending().filter((folded) => folded.page === fold.page && !folded.cause && !isStream(folded));
  if (open.length === 0) return { faults: [], blindSpots: [] };
  const polled = new Set(
    stored.succeeded().flatMap((row) => (stored.index.isPending(row) ? [] : pathOf(stored.index.url(row)))),
  );
  const faults: Fault[] = [];
  const undecided = new Set<string>();
  for (const folded of open) {
    const waitedMs = endTime - folded.request.time;
    // A document is not finished while its parser waits for a script.
    const waitsItself = folded.request.resourceType === "document" && folded.response && page?.stoppedAt;
    if (waitedMs >= limits.hungMs && !waitsItself && holdsPageUp(folded, page, polled))
      faults.push(
        faultOf(folded, "hung", `${folded.response ? "unfinished" : "no answer"} after ${seconds(waitedMs)}`),
      );
    else if (!waitsItself) undecided.add(shorten(pathOf(folded.request.url), 60));
  }
  const named = [...undecided].slice(0, urlsNamed).join(" ") + (undecided.size > urlsNamed ? " and more" : "");
  return { faults, blindSpots: named ? [`Still open, perhaps by design: ${named}.`] : [] };
}

export const seconds = (ms: number): string => `${Math.round(ms / 1_000)} s`;
