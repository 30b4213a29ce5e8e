import { waits } from "../../../../../api/contract/limits.ts";
import { firefox } from "../api.ts";

// Styles and images in Firefox's memory cache load with no webRequest event, so they can be neither seen nor patched.
// An extension may empty that cache 20 times in 10 minutes. Further calls succeed, and do nothing.
const allowance = 20;
let calls: number[] = [];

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

/** Reloads so that every request is seen: from the disk cache if the memory cache can be emptied, else afresh. */
export async function reloadInFull(tabId: number): Promise<void> {
  const bypassCache = !(await emptyMemoryCache(5));
  reloading.add(tabId);
  setTimeout(() => reloading.delete(tabId), waits.cacheFreshMs);
  await firefox.tabs.reload(tabId, { bypassCache });
}

/** For a page that is about to load. Gives false if some of its requests may go unseen. */
export async function beforePageLoad(tabId: number): Promise<boolean> {
  return reloading.has(tabId) || emptyMemoryCache(5);
}
