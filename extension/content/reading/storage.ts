import { atMost } from "../../../api/contract/at-most.ts";
import { messageOf } from "../../../api/contract/errors.ts";
import { waits } from "../../../api/contract/limits.ts";
import type { SiteStorage } from "../../../api/contract/operations/storage.ts";
import type { ContentCalls } from "../protocol.ts";

// In Firefox, only what is reached through `window` is the page's. An insecure page has no caches and no workers.

export const storageOwner = (): ContentCalls["storageOwner"][1] => ({ origin: window.origin, secure: isSecureContext });

/** `Object.keys` would miss a key such as `length`. */
export const keysOf = (area: Storage): string[] =>
  Array.from({ length: area.length }, (_, index) => area.key(index) as string);

export const cacheNames = async (): Promise<string[]> => [...((await window.caches?.keys()) ?? [])];

export const registrations = async (): Promise<ServiceWorkerRegistration[]> => [
  ...((await navigator.serviceWorker?.getRegistrations()) ?? []),
];

function storesOf(name: string): Promise<string[] | undefined> {
  return new Promise((resolve) => {
    const opening = window.indexedDB.open(name);
    // It has just been deleted, and opening it must not make it anew.
    opening.onupgradeneeded = () => opening.transaction?.abort();
    opening.onerror = () => resolve(undefined);
    opening.onsuccess = () => {
      resolve([...opening.result.objectStoreNames]);
      opening.result.close();
    };
  });
}

/** Without `values`, no value leaves the page. */
export async function readStorage({ values }: { values: boolean }): Promise<Omit<SiteStorage, "cookies">> {
  const unread: string[] = [];
  const attempt = async <Item>(what: string, read: () => Item[] | Promise<Item[]>): Promise<Item[]> => {
    try {
      return await read();
    } catch (error) {
      unread.push(`Could not read ${what}: ${messageOf(error)}`);
      return [];
    }
  };
  const itemsOf = (area: Storage): SiteStorage["local"] =>
    keysOf(area).map((name) => ({ name, value: values ? (area.getItem(name) ?? "") : "" }));
  const describeDatabase = async ({ name = "", version = 0 }: IDBDatabaseInfo) => {
    const stores = await atMost(waits.openDatabaseMs, storesOf(name));
    if (!stores) unread.push("A database that is being upgraded or deleted is listed without its stores.");
    return { name, version, stores };
  };
  const describeCache = async (name: string) => ({
    name,
    entries: (await (await window.caches.open(name)).keys()).length,
  });
  const [local, session, databases, caches, serviceWorkers] = await Promise.all([
    attempt("local storage", () => itemsOf(window.localStorage)),
    attempt("session storage", () => itemsOf(window.sessionStorage)),
    attempt("databases", async () => Promise.all([...(await window.indexedDB.databases())].map(describeDatabase))),
    attempt("caches", async () => Promise.all((await cacheNames()).map(describeCache))),
    attempt("service workers", async () =>
      (await registrations()).map(({ scope, active, waiting, installing }) => {
        const { scriptURL = "", state = "redundant" } = active ?? waiting ?? installing ?? {};
        return { name: scope, script: scriptURL, state, waiting: !!(active && waiting) };
      }),
    ),
  ]);
  const { origin } = window;
  return { origin, local, session, databases, caches, serviceWorkers, unread: unread.length > 0 ? unread : undefined };
}
