import { fetchAsPage } from "../dom/page-fetch.ts";
import type { ContentCalls } from "../protocol.ts";

/** Reads a script or a source map as the page may: with cookies on its own origin, and under CORS on any other. */
export async function fetchText({
  url,
  cache,
  maxBytes,
  timeoutMs,
}: ContentCalls["fetchText"][0]): Promise<ContentCalls["fetchText"][1]> {
  // Loading a page again may do again whatever it does.
  const [loaded] = performance.getEntriesByType("navigation");
  if ([loaded?.name, location.href].some((page) => page?.split("#")[0] === url)) return { failure: "page" };
  const signal = AbortSignal.timeout(timeoutMs);
  // A redirect could lead to a site that the grants were not asked about.
  const options = { cache, redirect: "error", signal } as const;
  const isOwnOrigin = new URL(url).origin === window.origin;
  try {
    const response = await (isOwnOrigin ? fetch(url, options) : fetchAsPage(url, options));
    const { ok, status, headers } = response;
    if (!ok || Number(headers.get("content-length")) > maxBytes) {
      void response.body?.cancel();
      return { failure: ok ? "size" : status };
    }
    const blob = await response.blob();
    if (blob.size > maxBytes) return { failure: "size" };
    return { text: await blob.text(), mapHeader: headers.get("sourcemap") ?? headers.get("x-sourcemap") };
  } catch {
    return { failure: signal.aborted ? "time" : isOwnOrigin ? "network" : "cors" };
  }
}
