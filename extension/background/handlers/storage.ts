import { PillionError } from "../../../api/contract/errors.ts";
import { limits } from "../../../api/contract/limits.ts";
import { searcher } from "../../../api/contract/matching.ts";
import type { SiteStorage } from "../../../api/contract/operations/storage.ts";
import { clipWithTotal } from "../../../api/contract/paging.ts";
import { REDACTED, redact } from "../../../api/contract/redaction/redact.ts";
import { siteOf } from "../../../api/contract/sites.ts";
import type { Cookie } from "../../rules/cookies.ts";
import type { OpenDocument } from "../documents/document-port.ts";
import { type DocumentParts, topOf } from "../documents/documents.ts";
import type { Call } from "../lifetime/call.ts";
import type { SecretsPlatform } from "../secrets/cookies.ts";
import type { Secrets } from "../secrets/secrets.ts";
import { CookieJar } from "../storage/cookie-jar.ts";
import { restricted } from "../tabs/tabs.ts";
import type { Handlers } from "./handler.ts";

interface Parts extends DocumentParts {
  platform: SecretsPlatform;
  secrets: Secrets;
}

interface View {
  match?: string | undefined;
  secrets: boolean;
  limit: number;
  maxChars: number;
}

const otherHostsNote = "Other hosts of this site have cookies too. Only a tab on such a host lists or changes them.";

/** The site is the one that the browser places the document on, and only if the document has that site's rights. */
async function jarOf(doc: OpenDocument, call: Call, { tabs, platform }: Parts): Promise<CookieJar> {
  const url = siteOf(doc.places[0] ?? "");
  const [{ origin, secure }, tab] = await Promise.all([doc.ask("storageOwner", {}, call), tabs.get(doc.tabId)]);
  if (url?.origin !== origin) throw restricted("This page is blank or sandboxed, so it has no storage of a site.");
  return new CookieJar({ url, secure }, (tab as { cookieStoreId?: string }).cookieStoreId, platform);
}

function describeCookie(cookie: Cookie): SiteStorage["cookies"][number] {
  const { name, value, domain, path, secure, httpOnly, sameSite, expirationDate, partitionKey } = cookie;
  return {
    ...{ name, value, domain, path, secure, httpOnly },
    expires: expirationDate ? new Date(expirationDate * 1000).toISOString() : undefined,
    sameSite: sameSite === "no_restriction" ? "none" : sameSite === "unspecified" ? undefined : sameSite,
    partitioned: !!partitionKey?.topLevelSite,
  };
}

function readStorage({ match, secrets, limit, maxChars }: View, call: Call, parts: Parts): Promise<SiteStorage> {
  return parts.documents.read(topOf(call.tabId), call, async (doc) => {
    const jar = await jarOf(doc, call, parts);
    const [cookies, hasOtherHosts] = await Promise.all([jar.list(), jar.hasOtherHosts()]);
    const { origin, unread: ofPage, ...held } = await doc.ask("storage", { values: secrets }, call);
    const unread = hasOtherHosts ? [...(ofPage ?? []), otherHostsNote] : ofPage;
    const known = await parts.secrets.knownTo(call);
    const matches = searcher(match);
    const more: Record<string, number> = {};
    // A name may hold a secret too, so it is searched as it will be shown.
    const some = <Item extends { name: string }>(list: string, items: Item[]): Item[] => {
      const found = items
        .map((item) => (secrets ? item : { ...item, name: redact(item.name, known) }))
        .filter(({ name }) => matches(name))
        .sort((a, b) => a.name.localeCompare(b.name));
      if (found.length > limit) more[list] = found.length - limit;
      return found.slice(0, limit);
    };
    const shown = <Item extends { value: string }>(item: Item): Item => {
      const { text, totalChars } = secrets ? clipWithTotal(item.value, maxChars) : { text: REDACTED };
      return { ...item, value: text, totalChars };
    };
    const lists = {
      cookies: some("cookies", cookies.map(describeCookie)).map(shown),
      local: some("local", held.local).map(shown),
      session: some("session", held.session).map(shown),
      databases: some("databases", held.databases),
      caches: some("caches", held.caches),
      serviceWorkers: some("serviceWorkers", held.serviceWorkers),
    };
    return { origin, ...lists, more: Object.keys(more).length > 0 ? more : undefined, unread };
  });
}

export const storageHandlers = (parts: Parts): Handlers<"get_storage" | "set_storage"> => ({
  get_storage: (input, call) => readStorage(input, call, parts),

  async set_storage({ tab: _tab, timeoutMs: _timeoutMs, ...change }, call) {
    const removedCount = await parts.documents.act(topOf(call.tabId), call, async (doc) => {
      const jar = await jarOf(doc, call, parts);
      if (change.kind !== "cookie") return (await doc.ask("changeStorage", change, call)).removed;
      return change.remove ? jar.remove(change) : jar.set(change).then(() => undefined);
    });
    if (removedCount === 0 && !change.all)
      throw new PillionError("not_found", "The site has no such item to remove.", "List its storage for the names.");
    const view = { secrets: false, limit: limits.listItems, maxChars: 0 };
    return { ...(await readStorage(view, call, parts)), removedCount };
  },
});
