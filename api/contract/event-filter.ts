import type { ConsoleLevel, Event } from "./events.ts";
import { searcher, urlMatcher } from "./matching.ts";
import { clip } from "./paging.ts";

const severity: Record<ConsoleLevel, number> = { debug: 0, log: 1, info: 1, warn: 2, error: 3 };

export interface EventFilter {
  type?: readonly Event["type"][] | undefined;
  level?: ConsoleLevel | undefined;
  match?: string | undefined;
}

/** `match` looks at the type and every short field, so `loading_failed`, `500` and `widget.js` all find something. */
export function eventFilter({ type, level, match }: EventFilter): (event: Event) => boolean {
  const matches = urlMatcher(match ?? "", searcher);
  const reachesLevel = (event: Event): boolean =>
    !level || event.type === "exception" || (event.type === "console" && severity[event.level] >= severity[level]);
  return (event) => (!type || type.includes(event.type)) && reachesLevel(event) && (!match || matches(words(event)));
}

function words(event: Event): string {
  const status = event.type === "response" ? ` ${event.status}` : "";
  return `${event.type}${status} ${Object.values(event)
    .filter((value) => typeof value === "string")
    .join(" ")}`;
}

/** An event as lists show it: without headers, and with long text cut and marked. */
export function brief<E extends Event>(event: E, maxChars: number): E {
  if ("headers" in event) return { ...event, headers: undefined };
  if (!("text" in event) || event.text.length <= maxChars) return event;
  return { ...event, text: clip(event.text, maxChars), totalChars: event.totalChars ?? event.text.length };
}
