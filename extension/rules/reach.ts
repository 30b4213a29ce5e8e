import { PillionError } from "../../api/contract/errors.ts";
import { hostOf, isBlocked, isLoopback, siteOf } from "../../api/contract/sites.ts";

export { isBlocked, siteOf };

/** What no grant can open. */
export interface Forbidden {
  blocked: readonly string[];
  bridge: { port: number; hosts: readonly string[] };
}

/** The URLs from a tab's top document down to a frame or request in it. */
export type Places = readonly string[];

export function isBridge(url: string, { port, hosts }: Forbidden["bridge"]): boolean {
  const site = siteOf(url);
  if (!site) return false;
  const host = hostOf(site);
  const thisMachine = isLoopback(host) || /\.localhost$|^0\.0\.0\.0$|^\[::(ffff:7f.*)?\]$/.test(host);
  return hosts.includes(host) || (thisMachine && Number(site.port || 80) === port);
}

export function askHint(want: "tab" | "site" | "control"): string {
  const field = { tab: "", site: ", and `site`", control: ", and `tab`" }[want];
  return `Ask for it with request_access (POST /v1/access-requests, want: "${want}"${field}).`;
}

export function notShared(message = "The user has not shared that tab."): PillionError {
  return new PillionError("tab_not_shared", message, askHint("tab"));
}

/** Why these places are out of every agent's reach, whatever is granted. */
export function forbiddenRefusal(places: Places, rules: Forbidden): PillionError | undefined {
  if (places.some((url) => isBridge(url, rules.bridge))) {
    return new PillionError("site_not_allowed", "The bridge's own pages are always out of reach.", "Use another tab.");
  }
  if (places.some((url) => isBlocked(url, rules.blocked))) {
    return new PillionError("site_not_allowed", "The user has blocked that site.", "Only the user can unblock it.");
  }
  return undefined;
}

/** Pages that extensions may enter, other than local files, which pillion leaves alone. */
export function isWebPage(url: string): boolean {
  return /^(blob:)?https?:|^about:(blank|srcdoc)/.test(url);
}
