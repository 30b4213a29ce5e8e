import { createHash } from "node:crypto";
import { page } from "../harness/site.ts";

export const shop = (html) => page(`<h1>Shop</h1>${html}`, "Shop");

export const json = (value, status = 200, headers = {}) => ({
  status,
  headers: { "content-type": "application/json", ...headers },
  body: JSON.stringify(value),
});

export const redirect = (location, headers = {}) => ({ status: 302, headers: { location, ...headers } });

/** Loads data as most apps do: it shows "Loading…" until the answer comes, and throws on an error status. */
export const loading = (url, options = "{}", first = "") =>
  shop(`<p id=out>Loading…</p><script type=module>${first}
    const response = await fetch("${url}", ${options});
    if (!response.ok) throw new Error("Request failed with status " + response.status);
    out.textContent = (await response.json()).items?.join() ?? "No items";
  </script>`);

export const hashOf = (text) => `sha256-${createHash("sha256").update(text).digest("base64")}`;

export const never = () => undefined;

/** What a single-page app's server sends for every path that it does not know. */
export const fallback = { headers: { "content-type": "text/html" }, body: page("<div id=app></div>") };
