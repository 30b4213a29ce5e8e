import { brief, type EventFilter, eventFilter } from "../contract/event-filter.ts";
import type { LoggedEvent } from "../contract/events.ts";
import { indexOf } from "./indexes.ts";
import type { CaptureView } from "./view.ts";

export interface EventQuery extends EventFilter {
  after: number;
  order: "oldest" | "newest";
  offset: number;
  limit: number;
  maxChars: number;
}

interface EventPage {
  events: LoggedEvent[];
  total: number;
  damagedLines: number;
  withheld: number | undefined;
}

export function listEvents(capture: CaptureView, query: EventQuery): Promise<EventPage> {
  return query.type || query.level || query.match ? scan(capture, query) : seek(capture, query);
}

/** Reads the page's own lines, and the few that it takes to find `after`. */
async function seek(capture: CaptureView, { after, order, offset, limit, maxChars }: EventQuery): Promise<EventPage> {
  const { requests: log, withheld } = await indexOf(capture);
  let first = 0;
  for (let beyond = after > 0 ? log.events : 0; first < beyond; ) {
    const middle = (first + beyond) >>> 1;
    if (log.nthEvent(middle).seq <= after) first = middle + 1;
    else beyond = middle;
  }
  const total = log.events - first;
  const events = Array.from({ length: Math.max(0, Math.min(limit, total - offset)) }, (_, n) =>
    brief(log.nthEvent(order === "newest" ? log.events - 1 - offset - n : first + offset + n), maxChars),
  );
  return { events, total, damagedLines: log.damagedLines, withheld: withheld.events || undefined };
}

async function scan(capture: CaptureView, query: EventQuery): Promise<EventPage> {
  const { after, order, offset, limit, maxChars } = query;
  const wanted = eventFilter(query);
  const span = offset + limit;
  let kept: LoggedEvent[] = [];
  let total = 0;
  const sieve = capture.sieve();
  const damagedLines = await capture.read((event) => {
    if (event.seq <= after || !wanted(event)) return;
    total++;
    if (order === "newest" || (total > offset && total <= span)) kept.push(brief(event, maxChars));
    if (kept.length > 2 * span) kept = kept.slice(kept.length - span);
  }, sieve);
  const events = order === "newest" ? kept.reverse().slice(offset, span) : kept;
  return { events, total, damagedLines, withheld: sieve.withheld.events || undefined };
}
