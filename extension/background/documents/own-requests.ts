const running = new Set<{ tabId: number; url: string }>();

/** Keeps a request that pillion makes from inside a page out of that tab's captures. */
export async function asOwnRequest<T>(tabId: number, url: string, request: () => Promise<T>): Promise<T> {
  const own = { tabId, url };
  running.add(own);
  try {
    return await request();
  } finally {
    running.delete(own);
  }
}

export function isOwnRequest(
  tabId: number,
  { method, resourceType, url }: Record<"method" | "resourceType" | "url", string>,
): boolean {
  if (running.size === 0 || method !== "GET" || resourceType !== "fetch") return false;
  return [...running].some((own) => own.tabId === tabId && own.url === url);
}
