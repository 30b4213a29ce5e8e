import { hostOf } from "../../api/contract/sites.ts";
import { siteOf } from "./reach.ts";

/** The host of the web address behind a URL, or "" if there is none. */
export function hostIn(url = ""): string {
  const site = siteOf(url);
  return site ? hostOf(site) : "";
}
