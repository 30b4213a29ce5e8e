import { limits, waits } from "../../../api/contract/limits.ts";

/** The latest requests that pillion made from inside a page. One that is running ends at infinity. */
const made: { tabId: number; url: string; start: number; end: number; leftOutBy: WeakSet<object> }[] = [];

/** Keeps a request out of its tab's captures, and its failure out of later diagnoses. */
export async function asOwnRequest<T>(tabId: number, url: string, request: () => Promise<T>): Promise<T> {
  const own = { tabId, url, start: Date.now(), end: Infinity, leftOutBy: new WeakSet() };
  if (made.push(own) > limits.consoleLines) made.shift();
  try {
    return await request();
  } finally {
    own.end = Date.now();
  }
}

/** It is true once for each recorder, so a request that the page makes for the same URL meanwhile is still listed. */
export function isOwnRequest(
  recorder: object,
  tabId: number,
  { method, resourceType, url }: Record<"method" | "resourceType" | "url", string>,
): boolean {
  if (method !== "GET" || resourceType !== "fetch") return false;
  const own = made.find(
    (each) => each.end === Infinity && each.tabId === tabId && each.url === url && !each.leftOutBy.has(recorder),
  );
  own?.leftOutBy.add(recorder);
  return own !== undefined;
}

/** Whether what the browser logged about a URL at this time was about a request of pillion's. */
export function wasOwnRequest(url: string | undefined, time: number): boolean {
  return made.some((own) => own.url === url && own.start <= time && time <= own.end + waits.issueMs);
}
