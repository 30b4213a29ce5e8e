import { getDomain } from "tldts";
import { messageOf, PillionError } from "../../../api/contract/errors.ts";
import type { StorageChange } from "../../../api/contract/operations/storage.ts";
import { type Cookie, type CookieSite, isOwnCookie, isWithin, whyDropped } from "../../rules/cookies.ts";
import type { SecretsPlatform } from "../secrets/cookies.ts";

const dropped = (why: string): PillionError =>
  new PillionError("value_rejected", `The browser does not keep that cookie: ${why}.`, "Change it and set it again.");

const isPartitioned = ({ partitionKey }: Cookie): boolean => !!partitionKey?.topLevelSite;
const placeOf = (cookie: Cookie): string =>
  JSON.stringify([cookie.name, cookie.domain, cookie.path, isPartitioned(cookie)]);

/** The cookies of one site, in one tab's store. */
export class CookieJar {
  constructor(
    private readonly site: CookieSite,
    /** A Firefox container has cookies of its own. */
    private readonly storeId: string | undefined,
    private readonly platform: SecretsPlatform,
  ) {}

  async list(): Promise<Cookie[]> {
    return (await this.ofDomain()).filter((cookie) => isOwnCookie(cookie, this.site));
  }

  /** Whether other hosts of the site, such as its API's, have cookies that `list` leaves out. */
  async hasOtherHosts(): Promise<boolean> {
    const { hostname } = this.site.url;
    const widest = getDomain(hostname, { allowPrivateDomains: true });
    if (!widest) return false;
    return (await this.ofDomain()).some(
      ({ domain, hostOnly }) =>
        isWithin(domain, widest) && (hostOnly ? domain !== hostname : !isWithin(hostname, domain)),
    );
  }

  private ofDomain(): Promise<Cookie[]> {
    const { hostname } = this.site.url;
    const domain = getDomain(hostname) ?? hostname;
    const { storeId, platform } = this;
    return chrome.cookies.getAll({ domain, storeId, partitionKey: {}, ...platform.everyCookie });
  }

  async set(change: StorageChange): Promise<void> {
    const { name = "", value = "", path = "/", maxAge, sameSite } = change;
    const [old, ...others] = await this.find(change);
    if (others.length > 0) {
      throw new PillionError(
        "invalid_request",
        `The site has ${others.length + 1} cookies of that name.`,
        "Say which with `domain`, `path` or `partitioned`.",
      );
    }
    const { protocol, hostname } = this.site.url;
    const domain = this.domainOf(change) ?? hostname;
    const topLevelSite = `${protocol}//${getDomain(hostname, { allowPrivateDomains: true }) ?? hostname}`;
    const base: Cookie = old ?? {
      ...{ name, value, domain, path, hostOnly: !domain.startsWith("."), secure: false, httpOnly: false },
      partitionKey: change.partitioned ? { topLevelSite } : undefined,
    };
    const wanted: Cookie = {
      ...base,
      value,
      secure: change.secure ?? base.secure,
      httpOnly: change.httpOnly ?? base.httpOnly,
      sameSite: sameSite === "none" ? "no_restriction" : (sameSite ?? this.sameSiteOf(base)),
      expirationDate: maxAge ? Math.ceil(Date.now() / 1000) + maxAge : base.expirationDate,
    };
    const why = whyDropped(wanted, this.site);
    if (why) throw dropped(why);
    const refusal = await this.write(wanted).then(() => "", messageOf);
    const isKept = (cookie: Cookie): boolean =>
      placeOf(cookie) === placeOf(wanted) &&
      (["value", "secure", "httpOnly"] as const).every((field) => cookie[field] === wanted[field]);
    if (!refusal && (await this.list()).some(isKept)) return;
    throw dropped(
      refusal.replace(/\.$/, "") || "it was not there when read back, so the site's cookies may be blocked",
    );
  }

  /** Gives how many there were. */
  async remove(change: StorageChange): Promise<number> {
    const found = await this.find(change);
    // `cookies.remove` goes by URL, and so may take another cookie of the same name. Expiring one is exact.
    await Promise.allSettled(
      found.map((cookie) => this.write({ ...cookie, sameSite: this.sameSiteOf(cookie), expirationDate: 1 })),
    );
    const values = new Map(found.map((cookie) => [placeOf(cookie), cookie.value]));
    const left = (await this.list()).filter((cookie) => values.get(placeOf(cookie)) === cookie.value);
    if (left.length === 0) return found.length;
    throw new PillionError(
      "value_rejected",
      `${left.length} of the ${found.length} cookies are still there.`,
      "The page may have set them again. List them to see.",
    );
  }

  /** Firefox describes a cookie with no SameSite as having `None`, which it would then refuse without Secure. */
  private sameSiteOf({ sameSite, secure }: Cookie): Cookie["sameSite"] {
    return sameSite === "no_restriction" && !secure ? undefined : sameSite;
  }

  private async find(change: StorageChange): Promise<Cookie[]> {
    const { name, path, partitioned } = change;
    const domain = this.domainOf(change);
    return (await this.list()).filter(
      (cookie) =>
        (name ?? cookie.name) === cookie.name &&
        (domain ?? cookie.domain) === cookie.domain &&
        (path ?? cookie.path) === cookie.path &&
        (partitioned ?? isPartitioned(cookie)) === isPartitioned(cookie),
    );
  }

  /** The domain that a change names, as the browser writes it. */
  private domainOf(change: StorageChange): string | undefined {
    const { hostname } = this.site.url;
    const domain = change.domain?.trim().toLowerCase();
    if (domain === undefined || domain === hostname) return domain;
    const widest = getDomain(hostname, { allowPrivateDomains: true });
    if (!isWithin(hostname, domain) || !isWithin(domain, widest ?? hostname)) {
      throw new PillionError(
        "site_not_allowed",
        `A page on ${hostname} cannot have a cookie of that domain.`,
        "Leave `domain` out, or use a tab on that site.",
      );
    }
    // An address has no subdomains.
    return widest ? domain.replace(/^\.?/, ".") : hostname;
  }

  private write(cookie: Cookie): Promise<unknown> {
    const { name, value, path, secure, httpOnly, sameSite, expirationDate, partitionKey, firstPartyDomain } = cookie;
    return chrome.cookies.set({
      ...{ name, value, path, secure, httpOnly, sameSite, expirationDate },
      url: this.site.url.origin + path,
      storeId: this.storeId,
      domain: cookie.hostOnly ? undefined : cookie.domain,
      partitionKey: partitionKey ?? undefined,
      ...(firstPartyDomain && { firstPartyDomain }),
    });
  }
}
