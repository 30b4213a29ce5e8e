import type { Cookie } from "tough-cookie";
import type { EventOf } from "../../contract/events.ts";
import { limits } from "../../contract/limits.ts";
import { isLoopback, parseUrl } from "../../contract/sites.ts";
import type { FoldedRequest } from "../request-fold.ts";
import { type Fault, faultOf, isCosmetic } from "./fault.ts";
import { isRefusedSignIn } from "./sign-in.ts";

type Rules = typeof import("tough-cookie");

interface SetCookie {
  /** What it is, should the cookie turn out to have been rejected. */
  fault: Fault;
  pageUrl: string;
  line?: string;
  /** The browser's own word. */
  reason?: string;
}

function siteOf(url: string | undefined, rules: Rules): string {
  const host = parseUrl(url ?? "")?.hostname ?? "";
  const options = { allowSpecialUseDomain: true, ignoreError: true };
  return /^[\d.]+$|^\[/.test(host) ? host : (rules.getPublicSuffix(host, options) ?? host);
}

/** Only the rules that Firefox and Chromium share. */
function whyRejected(cookie: Cookie, url: URL, isCrossSite: boolean, rules: Rules): string | undefined {
  const { key, secure, sameSite, domain, path } = cookie;
  const host = url.hostname;
  const isSecure = /^(https|wss):/.test(url.protocol) || isLoopback(host) || host.endsWith(".localhost");
  if (domain && !rules.domainMatch(host, domain)) return `Domain=${domain} does not cover ${host}`;
  if (domain && !rules.domainMatch(domain, siteOf(url.href, rules))) return `Domain=${domain} is a public suffix`;
  if (secure && !isSecure) return "Secure needs HTTPS";
  if (sameSite === "none" && !secure) return "SameSite=None needs Secure";
  if (/^__host-/i.test(key) && !(secure && !domain && path === "/"))
    return "__Host- needs Secure, Path=/ and no Domain";
  if (/^__secure-/i.test(key) && !secure) return "__Secure- needs Secure";
  if (isCrossSite && (sameSite === "lax" || sameSite === "strict"))
    return `SameSite=${sameSite} cannot be set from another site`;
  return undefined;
}

/** The cookies that responses set. Firefox does not say which it drops, so that is worked out from their attributes. */
export class SetCookies {
  /** By origin and name. The newest counts, so a cookie that was then set rightly is no fault. */
  private readonly newest = new Map<string, SetCookie>();

  addHeaders(folded: FoldedRequest, pageUrl: string): void {
    for (const header of folded.response?.headers ?? []) {
      if (!/^set-cookie:/i.test(header)) continue;
      for (const line of header.slice("set-cookie:".length).split("\n"))
        this.add(line.split("=", 1)[0]?.trim() ?? "", folded, pageUrl, { line: line.trim() });
    }
  }

  addNote({ cookieName = "", reason }: EventOf<"request_note">, folded: FoldedRequest, pageUrl: string): void {
    this.add(cookieName, folded, pageUrl, { reason });
  }

  /** Browsers drop other sites' cookies all day, so one of those counts only if that site then refused a request. */
  async rejected(others: Fault[]): Promise<Fault[]> {
    if (this.newest.size === 0) return [];
    const rules = await import("tough-cookie");
    const refusals = others.filter(isRefusedSignIn);
    return [...this.newest.values()].flatMap(({ fault, pageUrl, line, reason }) => {
      const [cookie, url, site] = [
        line && rules.Cookie.parse(line),
        parseUrl(fault.url ?? ""),
        siteOf(fault.url, rules),
      ];
      // A server deletes a cookie by setting one that has expired.
      if (!url || (cookie && (cookie.expiryTime(new Date(fault.time)) ?? Infinity) <= fault.time)) return [];
      const isCrossSite = !!pageUrl && site !== siteOf(pageUrl, rules);
      const why = (cookie && whyRejected(cookie, url, isCrossSite, rules)) || reason;
      const refused = refusals.filter((other) => siteOf(other.url, rules) === site);
      if (!why || (isCrossSite && refused.length === 0)) return [];
      return { ...fault, evidence: fault.evidence ? `${fault.evidence}: ${why}` : why, leadsTo: refused };
    });
  }

  private add(name: string, folded: FoldedRequest, pageUrl: string, facts: Pick<SetCookie, "line" | "reason">): void {
    const fault = faultOf(folded, "cookie_rejected", name);
    if (isCosmetic(fault)) return;
    const key = `${parseUrl(folded.request.url)?.origin} ${name}`;
    const known = this.newest.get(key);
    if (!known && this.newest.size >= limits.faultKinds) this.newest.delete(this.newest.keys().next().value as string);
    this.newest.set(key, { ...(known?.fault.request?.row === folded.row && known), fault, pageUrl, ...facts });
  }
}
