import { messageOf, PillionError } from "../../../api/contract/errors.ts";
import type { StorageChange } from "../../../api/contract/operations/storage.ts";
import type { RunningCall } from "../protocol.ts";
import { cacheNames, keysOf, registrations } from "../reading/storage.ts";

/** One kind of storage, as named things that can be listed, set and removed. `set` gives whether it reads back. */
interface Shelf {
  names(): string[] | Promise<string[]>;
  set(name: string, value: string): boolean | Promise<boolean>;
  remove(name: string): unknown;
}

const absolute = (url: string): string => new URL(url, location.href).href;

const webStorage = (area: Storage): Shelf => ({
  names: () => keysOf(area),
  set(name, value) {
    area.setItem(name, value);
    return area.getItem(name) === value;
  },
  remove: (name) => area.removeItem(name),
});

const cacheEntries = (cacheName: string): Shelf => ({
  async names() {
    if (!(await window.caches.has(cacheName))) return [];
    return Array.from(await (await window.caches.open(cacheName)).keys(), ({ url }) => url);
  },
  async set(url, value) {
    const cache = await window.caches.open(cacheName);
    // A browser refuses a script or a stylesheet of the wrong type, so an entry keeps the one that it had.
    const type = (await cache.match(url))?.headers.get("content-type");
    const response = new window.Response(value);
    if (type) response.headers.set("content-type", type);
    await cache.put(url, response);
    return (await (await cache.match(url))?.text()) === value;
  },
  remove: async (url) => (await window.caches.open(cacheName)).delete(url, { ignoreVary: true }),
});

const wholeCaches: Shelf = { names: cacheNames, set: () => false, remove: (name) => window.caches.delete(name) };

const serviceWorkers: Shelf = {
  names: async () => (await registrations()).map(({ scope }) => scope),
  async set(scope, script) {
    const { installing } = await navigator.serviceWorker.register(absolute(script), { scope });
    if (installing?.state === "installing")
      await new Promise((resolve) => installing.addEventListener("statechange", resolve, { once: true }));
    if (installing?.state === "redundant") throw new Error("The worker's install step failed.");
    return (await this.names()).includes(scope);
  },
  remove: async (name) => (await registrations()).find(({ scope }) => scope === name)?.unregister(),
};

function shelfFor({ kind, name, url }: StorageChange): [Shelf, name: string | undefined] {
  if (kind === "local" || kind === "session") return [webStorage(window[`${kind}Storage`]), name];
  if (!isSecureContext) throw new Error("A page on plain http has no caches and no service workers.");
  if (kind === "service_worker") return [serviceWorkers, name && absolute(name)];
  return url ? [cacheEntries(name ?? ""), absolute(url)] : [wholeCaches, name];
}

export async function changeStorage(change: StorageChange, call: RunningCall): Promise<{ removed?: number }> {
  if (!call.begin()) return {};
  try {
    const [shelf, name] = shelfFor(change);
    if (!change.remove) {
      if (await shelf.set(name ?? "", change.value ?? "")) return {};
      throw new Error("It was not there when read back.");
    }
    const found = (await shelf.names()).filter((each) => (name ?? each) === each);
    call.throwIfEnded();
    await Promise.all(found.map((each) => shelf.remove(each)));
    const left = new Set(await shelf.names());
    if (found.some((each) => left.has(each))) throw new Error("It was still there when read back.");
    return { removed: found.length };
  } catch (error) {
    throw new PillionError(
      "value_rejected",
      `The browser did not make that change: ${messageOf(error)}`,
      "List the site's storage to see what it holds.",
    );
  }
}
