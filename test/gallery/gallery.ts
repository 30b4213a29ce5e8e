import { until } from "../harness/scratch.ts";
import { startSite } from "../harness/site.ts";
import { brokenPages } from "./broken.ts";
import { brokenApps, healthyApps } from "./bundled.ts";
import { healthyPages } from "./healthy.ts";

export const broken = { ...brokenPages, ...brokenApps };
export const healthy = { ...healthyPages, ...healthyApps };

/** Serves one page from an origin of its own, and has `open(url)` load it. Gives what `open` gave. */
export async function show({ url, routes, host = "url", first, readyAt }, open) {
  if (url) return open(await url());
  const site = await startSite();
  const all = await routes(site);
  Object.assign(site.routes, all, first && { "/": first });
  const opened = await open(`${site[host]}/`);
  if (readyAt) await until(() => site.hits(readyAt).length > 0, readyAt);
  Object.assign(site.routes, all);
  return opened;
}

export const isNamedIn = (answer, { telltales }) => telltales.every((telltale) => telltale.test(answer));
