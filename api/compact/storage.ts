import type { SiteStorage, storageOperations } from "../contract/operations/storage.ts";
import { counted, lines, oneRow, words } from "./words.ts";
import type { Writers } from "./writers.ts";

type Item = SiteStorage["local"][number];

function storageText(storage: SiteStorage, secrets: boolean, only?: string): string {
  const { origin, cookies, local, session, databases, caches, serviceWorkers, more = {}, unread = [] } = storage;
  const pair = ({ name, value, totalChars }: Item): string =>
    secrets ? words(`${name}=${value}`, totalChars && `[cut from ${totalChars}; raise maxChars]`) : name;
  const rows = {
    cookie: cookies.map(({ domain, path, expires, secure, httpOnly, sameSite, partitioned, ...item }) =>
      words(
        pair(item),
        domain.startsWith(".") && `Domain=${domain}`,
        path !== "/" && `Path=${path}`,
        secure && "Secure",
        httpOnly && "HttpOnly",
        sameSite && `SameSite=${sameSite}`,
        partitioned && "Partitioned",
        expires && `until ${expires.slice(0, 16)}Z`,
      ),
    ),
    local: local.map(pair),
    session: session.map(pair),
    database: databases.map(({ name, version, stores }) => words(name, `v${version}`, stores?.join(", ") || undefined)),
    cache: caches.map(({ name, entries }) => `${name} (${counted(entries, "response")})`),
    service_worker: serviceWorkers.map(({ name, script, state, waiting }) =>
      words(name, script, state, waiting && "(a newer one waits)"),
    ),
  };
  const shown = Object.entries(rows)
    .filter(([kind]) => (only ?? kind) === kind)
    .flatMap(([kind, list]) => list.map((row) => oneRow(`${kind} ${row}`)));
  return lines(
    shown.length > 0 ? origin : `${origin}: none${only ? " left" : " found"}`,
    ...shown,
    ...Object.entries(more).map(([list, count]) => `[${count} more in ${list}; use match or raise limit]`),
    ...unread.map((why) => oneRow(`[${why}]`)),
    !secrets &&
      !only &&
      cookies.length + local.length + session.length > 0 &&
      "[Values are hidden; secrets shows them]",
  );
}

export const storageWriters: Writers<keyof typeof storageOperations> = {
  get_storage: (storage, { secrets = false }) => storageText(storage, secrets),
  set_storage: ({ removedCount, ...storage }, { kind }) =>
    `${removedCount ? `Removed ${removedCount}.` : "Set."} ${storageText(storage, false, kind)}`,
};
