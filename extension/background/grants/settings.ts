import type { Level, Reach } from "../../../api/contract/fields.ts";
import { limits } from "../../../api/contract/limits.ts";

/** What lasts across restarts of the browser. */
export interface Settings {
  format: 1;
  port: number;
  pairing: { id: string; key: string } | null;
  on: boolean;
  level: Level;
  reach: Reach;
  /** Origins. */
  allowed: string[];
  /** Hosts. */
  blocked: string[];
  /** The launch secret that has already been used. */
  launch: string | null;
}

const defaults: Settings = {
  format: 1,
  port: limits.defaultPort,
  pairing: null,
  on: false,
  level: "read",
  reach: "shared",
  allowed: [],
  blocked: [],
  launch: null,
};

// IndexedDB, because content scripts can read and write `storage.local`.
async function withStore<T>(mode: IDBTransactionMode, use: (store: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  const database = await new Promise<IDBDatabase>((resolve, reject) => {
    const opening = indexedDB.open("pillion", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("settings");
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  return new Promise<T>((resolve, reject) => {
    const transaction = database.transaction("settings", mode, { durability: "strict" });
    const request = use(transaction.objectStore("settings"));
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  }).finally(() => database.close());
}

export async function loadSettings(): Promise<Settings> {
  return { ...defaults, ...(await withStore("readonly", (store) => store.get("settings"))) };
}

export async function saveSettings(settings: Settings): Promise<void> {
  await withStore("readwrite", (store) => store.put(settings, "settings"));
}
