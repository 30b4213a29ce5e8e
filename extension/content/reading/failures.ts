import type { ResourceType } from "../../../api/contract/events.ts";
import { isMixedContent } from "../../rules/hidden-failures.ts";
import { queryAll } from "../dom/shadow.ts";
import type { ContentCalls, PastFailure } from "../protocol.ts";

const typesByInitiator: Record<string, ResourceType> = {
  ...{ script: "script", link: "stylesheet", img: "image", css: "image", iframe: "frame", navigation: "document" },
  ...{ fetch: "fetch", xmlhttprequest: "fetch", beacon: "ping", video: "media", audio: "media" },
};

// How many requests a browser times, unless the page asks for more.
const timingBuffer = 250;

/** Failures that have left a trace in the document. It changes nothing, and makes no request. */
export function pastFailures(): ContentCalls["failures"][1] {
  const failures = new Map<string, PastFailure>();
  const add = (url: string, resourceType: ResourceType, error: string, status?: number): void => {
    if (!/^https?:/.test(url) || failures.has(url)) return;
    const cause = status ? "http_error" : isMixedContent(url, location.href) ? "mixed_content" : "unknown";
    failures.set(url, { url, resourceType, error, cause, status });
  };

  const timed = [
    ...performance.getEntriesByType("navigation"),
    ...performance.getEntriesByType("resource"),
  ] as PerformanceResourceTiming[];
  for (const { name, initiatorType, responseStatus, nextHopProtocol, decodedBodySize } of timed) {
    const type = typesByInitiator[initiatorType] ?? "other";
    if (responseStatus >= 400) add(name, type, `HTTP ${responseStatus}`, responseStatus);
    // Another origin's request looks like this even when it worked.
    else if (
      !responseStatus &&
      !nextHopProtocol &&
      !decodedBodySize &&
      type !== "frame" &&
      name.startsWith(`${location.origin}/`)
    )
      add(name, type, "no response");
  }

  const typeOfUrl = new Map(timed.map((entry) => [entry.name, (entry as { contentType?: string }).contentType]));
  const refusesHtml = `script[type=module][src]${document.compatMode === "BackCompat" ? "" : ", link[rel=stylesheet][href]"}`;
  for (const element of queryAll(refusesHtml) as (HTMLScriptElement | HTMLLinkElement)[]) {
    const [url, resourceType] =
      "src" in element ? [element.src, "script" as const] : [element.href, "stylesheet" as const];
    if (typeOfUrl.get(url) === "text/html" && !failures.has(url))
      failures.set(url, { url, resourceType, error: "served as text/html", cause: "wrong_type" });
  }

  const names = new Set(timed.map(({ name }) => name.split("#")[0]));
  const timingFull = timed.length >= timingBuffer;
  const loaded = document.readyState === "complete";
  // A page that has cleared its timings is known by a stylesheet or image that loaded and has none.
  const cleared = [...document.images].some(
    ({ naturalWidth, currentSrc }) => naturalWidth > 0 && currentSrc.startsWith("http") && !names.has(currentSrc),
  );
  for (const element of queryAll("img[src], link[rel=stylesheet][href], script[src], video, audio")) {
    if (element instanceof HTMLImageElement) {
      const url = element.currentSrc || element.src;
      if (element.complete && element.naturalWidth === 0 && element.getAttribute("src") && !/\.svg/i.test(url))
        add(url, "image", "a broken image");
    } else if (element instanceof HTMLLinkElement) {
      if (loaded && !element.sheet && !element.disabled)
        add(element.href, "stylesheet", "a stylesheet that did not load");
    } else if (element instanceof HTMLScriptElement) {
      const runs = !element.noModule && /^$|module|script/i.test(element.type);
      if (loaded && runs && !timingFull && !cleared && !names.has(element.src.split("#")[0]))
        add(element.src, "script", "a script with no sign of having loaded");
    } else if ((element as HTMLMediaElement).error)
      add((element as HTMLMediaElement).currentSrc, "media", "media that did not play");
  }
  return { failures: [...failures.values()], timingFull, loading: document.readyState === "loading" };
}
