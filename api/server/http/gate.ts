import { PillionError } from "../../contract/errors.ts";
import { shorten } from "../../contract/paging.ts";
import { hostnameOf, isLoopback } from "../../contract/sites.ts";
import type { Allowed } from "../bridge.ts";

/** Stops DNS rebinding: a page on another name that resolves to this machine. */
export function checkHost(host: string | undefined, { allowHosts }: Allowed): void {
  const hostname = hostnameOf(host);
  if (isLoopback(hostname) || allowHosts.includes(hostname)) return;
  throw new PillionError(
    "forbidden_host",
    `The bridge does not answer to the host "${shorten(host ?? "", 80)}".`,
    "Call it as 127.0.0.1, or start it with --allow-host.",
  );
}

export function checkOrigin(origin: string | undefined, host: string | undefined, { allowOrigins }: Allowed): void {
  if (origin === undefined || origin === `http://${host}` || allowOrigins.includes(origin)) return;
  // A tunnel that was let in by --allow-host serves the bridge's own pages over HTTPS.
  if (origin === `https://${host}` && !isLoopback(hostnameOf(host))) return;
  throw new PillionError(
    "forbidden_origin",
    `The bridge takes no calls from pages at "${shorten(origin, 80)}".`,
    "Call it from outside a browser, or start it with --allow-origin.",
  );
}

export function checkExtensionOrigin(origin: string | undefined): void {
  if (/^(moz|chrome)-extension:\/\/[\w-]+$/.test(origin ?? "")) return;
  throw new PillionError("forbidden_origin", "The link is for the pillion extension only.", "See /docs for the API.");
}
