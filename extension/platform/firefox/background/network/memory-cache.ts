import { atMost } from "../../../../../api/contract/at-most.ts";
import { limits, waits } from "../../../../../api/contract/limits.ts";
import { firefox } from "../api.ts";

// Styles and images in Firefox's memory cache load with no webRequest event, so they can be neither seen nor patched.
// An extension may empty that cache 20 times in 10 minutes. Further calls succeed, and do nothing.
const allowance = 20;
let calls: number[] = [];

/** The tabs that have a patch which the memory cache may keep requests from. */
export const hiddenFromPatches: Set<number> = new Set();

/** Gives false if Firefox would not. `spare` calls are left for more pressing uses. */
export async function emptyMemoryCache(spare = 0): Promise<boolean> {
  const now = Date.now();
  calls = calls.filter((at) => at > now - waits.cacheAllowanceMs - waits.cacheFreshMs);
  if (calls.length >= allowance - spare) return false;
  calls.push(now);
  await firefox.webRequest.handlerBehaviorChanged();
  return true;
}

const reloading = new Set<number>();

/**
 * Reloads with the memory cache emptied, if it can be. Bypassing the caches also bypasses the service worker, and can
 * make a bug vanish, so only a patch that needs it gets that.
 */
export async function reloadInFull(tabId: number): Promise<void> {
  const emptied = await emptyMemoryCache(5);
  const bypassCache = !emptied && hiddenFromPatches.has(tabId);
  if (emptied || bypassCache) {
    reloading.add(tabId);
    setTimeout(() => reloading.delete(tabId), waits.cacheFreshMs);
  }
  await firefox.tabs.reload(tabId, { bypassCache });
}

/** For a page that is about to load. Gives false if some of its requests may go unseen. */
export async function beforePageLoad(tabId: number): Promise<boolean> {
  return reloading.has(tabId) || emptyMemoryCache(5);
}

/** The URLs of what a page has loaded that the memory cache can hold. Gives nothing if the page does not answer. */
export async function cacheableIn(tabId: number): Promise<string[] | undefined> {
  const asked = chrome.scripting.executeScript({
    target: { tabId },
    func: () => [
      ...Array.from(document.styleSheets, ({ href }) => href ?? ""),
      ...Array.from(document.images, ({ currentSrc, naturalWidth }) => (naturalWidth ? currentSrc : "")),
      ...(performance.getEntriesByType("resource") as PerformanceResourceTiming[])
        .filter(({ responseStatus, initiatorType }) => responseStatus && /^(css|img|link|script)$/.test(initiatorType))
        .map(({ name }) => name),
    ],
  });
  const answers = await atMost(limits.documentWaitMs, asked).catch(() => undefined);
  return answers?.[0]?.result?.filter((url) => url.startsWith("http"));
}
