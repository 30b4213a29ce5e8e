import type { Event, PageEvent } from "../../api/contract/events.ts";
import { redact, redactHeader } from "./redact.ts";

export function redactPageEvent(event: PageEvent): PageEvent {
  return redactEvent(event) as PageEvent;
}

/** Every string is redacted, so that a field added later cannot be forgotten. */
export function redactEvent(event: Event): Event {
  const clean: Record<string, unknown> = { ...event };
  for (const [name, value] of Object.entries(event)) {
    if (name === "headers") clean[name] = (value as string[] | undefined)?.map(redactHeader);
    else if (typeof value === "string" && name !== "type" && name !== "level") clean[name] = redact(value);
  }
  return clean as Event;
}
