import { limits } from "../../api/contract/limits.ts";

/** A cookie, as both browsers describe it. */
export interface Cookie {
  name: string;
  value: string;
  domain: string;
  hostOnly: boolean;
  path: string;
  secure: boolean;
  httpOnly: boolean;
  sameSite?: "strict" | "lax" | "no_restriction" | "unspecified" | undefined;
  expirationDate?: number | undefined;
  partitionKey?: { topLevelSite?: string | undefined } | null | undefined;
  firstPartyDomain?: string | undefined;
}

/** The top document whose cookies are meant. `secure` is true on https and on localhost. */
export interface CookieSite {
  url: URL;
  secure: boolean;
}

export const isWithin = (host: string, domain: string): boolean => `.${host}`.endsWith(`.${domain.replace(/^\./, "")}`);

/** Whether the browser sends it to this site, on some path, while the site is in a tab of its own. */
export function isOwnCookie(cookie: Cookie, { url, secure }: CookieSite): boolean {
  const { hostname, protocol } = url;
  const partition = cookie.partitionKey?.topLevelSite ? new URL(cookie.partitionKey.topLevelSite) : url;
  const bare = (host: string): string => host.replace(/[[\]]/g, "");
  return (
    (cookie.hostOnly ? bare(cookie.domain) === bare(hostname) : isWithin(hostname, cookie.domain)) &&
    (secure || !cookie.secure) &&
    partition.protocol === protocol &&
    isWithin(hostname, partition.hostname) &&
    isWithin(hostname, cookie.firstPartyDomain || hostname)
  );
}

/** Why a browser would drop this cookie if the site's server set it. An extension is held to fewer rules. */
export function whyDropped(cookie: Cookie, site: CookieSite): string | undefined {
  const { name, value, secure } = cookie;
  if (/[;=\s\p{Cc}]/u.test(name)) return "its name has a space, a semicolon, an equals sign or a control character";
  if (/[;\p{Cc}]|^ | $/u.test(value)) return "its value has a semicolon, a control character or a space at one end";
  if (new TextEncoder().encode(name + value).length > limits.cookieBytes)
    return `its name and value are over ${limits.cookieBytes} bytes`;
  if (secure && !site.secure) return "a page on plain http cannot have a Secure cookie";
  if (!secure && cookie.sameSite === "no_restriction") return "SameSite=None needs `secure`";
  if (!secure && cookie.partitionKey) return "Partitioned needs `secure`";
  if (!secure && /^__(secure|host)-/i.test(name)) return "a name with that prefix needs `secure`";
  if (/^__host-/i.test(name) && (!cookie.hostOnly || cookie.path !== "/"))
    return "a __Host- cookie has no `domain`, and the path /";
  return undefined;
}
