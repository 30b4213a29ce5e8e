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

export function loadStored<T>(key: "settings" | "backlog"): Promise<T | undefined> {
  return withStore("readonly", (objects) => objects.get(key));
}

export async function store(key: "settings" | "backlog", value: object): Promise<void> {
  await withStore("readwrite", (objects) => objects.put(value, key));
}
