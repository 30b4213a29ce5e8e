import type { Cause, Event, ResourceType } from "../../contract/events.ts";
import type { Finding } from "../../contract/operations/diagnosis.ts";
import { shorten } from "../../contract/paging.ts";
import { type FoldedRequest, failureOf, RequestFold } from "../request-fold.ts";
import { causes } from "./causes.ts";

const urlsKept = 10;
const groupsKept = 1_000;
const stackLines = 8;
const cosmetic: ReadonlySet<ResourceType> = new Set(["image", "ping", "font", "media", "other"]);

interface Group extends Finding {
  harm: number;
}

/**
 * Folds events into findings, holding only the groups.
 * Every failed request is in a finding, but for those that are routine, such as a missing icon.
 */
export class Findings {
  gaps = 0;
  /** Problems of a kind that there was no room left for. */
  ungrouped = 0;
  /** The patch that last touched each URL. */
  readonly patched = new Map<string, string>();
  private readonly groups = new Map<string, Group>();
  private readonly failedLoads = new Set<string>();

  /** `folded` is what `fold` gave for this event. */
  add(event: Event, folded: FoldedRequest | undefined, fold: RequestFold): void {
    switch (event.type) {
      case "request":
        if (event.resourceType === "document") this.failedLoads.clear();
        return;
      case "response": {
        const cause = failureOf(event);
        if (cause && folded) this.failure(cause, folded.request.resourceType, event.url, `HTTP ${event.status}`);
        return;
      }
      case "request_note":
        this.failure(event.cause, folded?.request.resourceType ?? "other", event.url, event.reason);
        return;
      case "loading_failed": {
        // Leaving a page cancels its requests, and so does seeking in a video.
        const routine =
          event.cause === "aborted_by_page" &&
          (event.resourceType === "media" || (folded?.page ?? fold.page) < fold.page);
        const isPreflight = folded?.request.method === "OPTIONS" && event.cause === "cors";
        const counted = folded?.refusal ?? (folded?.response && failureOf(folded.response));
        if (!routine && !isPreflight && !counted) this.failure(event.cause, event.resourceType, event.url, event.error);
        return;
      }
      case "exception":
        this.problem("exception", 0, event.text, event.source, event.stack);
        return;
      case "console":
        if (event.level === "error") this.problem(event.cause ?? "exception", 20, event.text, event.source, undefined);
        return;
      case "modified":
        if (this.patched.size < groupsKept) this.patched.set(event.url, event.patch);
        return;
      case "gap":
        this.gaps++;
    }
  }

  /** For events that are in no log, such as what a page remembers. */
  addAll(events: readonly Event[]): void {
    const fold = new RequestFold();
    for (const event of events) this.add(event, fold.add(event), fold);
  }

  ranked(): Finding[] {
    return [...this.groups.values()]
      .sort((a, b) => b.harm - a.harm)
      .map(({ harm: _, ...finding }) => structuredClone(finding));
  }

  private failure(cause: Cause, type: ResourceType, url: string, evidence: string): void {
    // The browser asks for the icon by itself.
    if (url.endsWith("/favicon.ico")) return;
    // A browser that failed to preload a script or a style tries it once more.
    if (type === "script" || type === "stylesheet") {
      if (this.failedLoads.has(url)) return;
      this.failedLoads.add(url);
    }
    if (cause !== "patched" && this.patched.has(url)) evidence += `, under patch ${this.patched.get(url)}`;
    const minor = cosmetic.has(type);
    const ownKind = cause === "http_error" || cause === "unknown" ? evidence : "";
    const group = this.group(`${cause} ${minor} ${ownKind}`, cause, minor ? 50 : 0, evidence, url);
    if (!group) return;
    group.types ??= [];
    if (!group.types.includes(type)) group.types.push(type);
    if (!group.evidence.includes(evidence) && group.evidence.length < 200) group.evidence += `; ${evidence}`;
  }

  private problem(
    cause: Cause,
    milder: number,
    text: string,
    source: string | undefined,
    stack: string | undefined,
  ): void {
    const evidence = shorten(text, 300);
    // Messages that differ only in their numbers are one problem.
    const group = this.group(`${evidence.replace(/\d+/g, "0")} ${source}`, cause, milder, evidence, source);
    if (!group) return;
    if (milder && cause === "exception")
      Object.assign(group, { explanation: "The page logged an error.", next: "Read the log around it." });
    const lines = stack?.trim().split("\n", stackLines + 1);
    group.stack ??= lines?.map((line, index) => (index < stackLines ? shorten(line.trim(), 300) : "…")).join("\n");
  }

  private group(
    key: string,
    cause: Cause,
    milder: number,
    evidence: string,
    url: string | undefined,
  ): Group | undefined {
    let group = this.groups.get(key);
    if (!group) {
      if (cause === "exception" && this.groups.size >= groupsKept) return void this.ungrouped++;
      const [harm, explanation, next] = causes[cause];
      group = { cause, count: 0, urls: [], evidence, explanation, next, harm: harm - milder };
      this.groups.set(key, group);
    }
    group.count++;
    if (url === undefined || group.urls.includes(url)) return group;
    if (group.urls.length < urlsKept) group.urls.push(url);
    else group.moreUrls = true;
    return group;
  }
}
