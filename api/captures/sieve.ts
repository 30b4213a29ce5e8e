import { headerValue } from "../contract/content-type.ts";
import type { Event } from "../contract/events.ts";
import type { Inspection } from "../contract/page-state.ts";
import { isBlocked } from "../contract/sites.ts";

/** Holds back, and counts, the events that belong to blocked sites. It must see a log in order, from its start. */
export class Sieve {
  readonly withheld = { events: 0, requests: 0 };
  private readonly requests = new Set<string>();
  private readonly frames = new Set<number>();

  constructor(private readonly blocked: readonly string[] = []) {}

  passes(event: Event): boolean {
    if (this.blocked.length === 0 || !this.isOfBlockedSite(event)) return true;
    this.withheld.events++;
    if (event.type !== "request") return false;
    this.withheld.requests++;
    this.requests.add(event.request);
    // For good: a frame that moves on may still report what its earlier document began.
    if (event.resourceType === "frame" && event.frame && isBlocked(event.url, this.blocked))
      this.frames.add(event.frame);
    return false;
  }

  /** A look at a page, without the parts that a diagnosis would show of a blocked site. */
  sift({ page, hidden, notes }: Inspection): Inspection {
    const passes = (url: string | undefined): boolean => !url || !isBlocked(url, this.blocked);
    if (!page) return { notes };
    if (!passes(page.url)) return { notes: ["Its page is of a blocked site."] };
    const { stoppedAt, newerWorker } = page;
    const cached = newerWorker?.cached.filter(passes) ?? [];
    const elements = hidden?.elements.filter(({ documentUrl }) => passes(documentUrl)) ?? [];
    return {
      page: {
        ...page,
        blankFrame: passes(page.blankFrame?.url) ? page.blankFrame : undefined,
        stoppedAt: passes(stoppedAt) ? stoppedAt : undefined,
        newerWorker: newerWorker && { ...newerWorker, cached },
      },
      hidden: elements.length === hidden?.elements.length ? hidden : { elements },
      notes,
    };
  }

  private isOfBlockedSite(event: Event): boolean {
    if ("request" in event && this.requests.has(event.request)) return true;
    if ("frame" in event && event.frame && this.frames.has(event.frame)) return true;
    return urlsOf(event).some((url) => url && isBlocked(url, this.blocked));
  }
}

/** Where an event went, and where it came from. */
function urlsOf(event: Event): (string | undefined)[] {
  if (event.type === "gap") return [];
  if (event.type === "console" || event.type === "exception")
    return [event.source, ...(event.stack?.match(/https?:\/\/[^\s/]+/g) ?? [])];
  // A page that was reached from a blocked site is not that site's.
  if (event.type !== "request" || event.resourceType === "document") return [event.url];
  const { url, documentUrl, initiator, headers } = event;
  return [url, documentUrl, initiator, headerValue(headers, "origin"), headerValue(headers, "referer")];
}
