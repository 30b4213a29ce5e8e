import { getDomain } from "tldts";
import { hostOf, parseSite } from "../../api/contract/sites.ts";

/**
 * The host to block, with its subdomains, for what the user typed. Whoever pastes a page's URL means the whole site, so
 * that gives its registrable domain. The suffix list is large: only the background may import this file.
 */
export function blockedHost(typed: string): string {
  const host = hostOf(parseSite(typed));
  const isUrl = /[/?#]/.test(typed) && !typed.includes("*.");
  return (isUrl && getDomain(host, { allowPrivateDomains: true, validateHostname: false })) || host;
}
