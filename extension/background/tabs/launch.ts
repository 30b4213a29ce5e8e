import { pause } from "../../../api/contract/at-most.ts";
import type { Level } from "../../../api/contract/fields.ts";
import type { LaunchConfig } from "../../../api/contract/launch-config.ts";
import { limits, waits } from "../../../api/contract/limits.ts";
import { blockedHost } from "../../rules/blocked-host.ts";
import { siteOf } from "../../rules/reach.ts";
import type { Grants } from "../grants/grants.ts";
import { Call } from "../lifetime/call.ts";
import type { Link } from "../link/link.ts";
import { loadPage } from "./page-load.ts";

/** Pairs a browser that `serve --launch` started. Gives false in any other, and once the secret has been used. */
export async function pairFromLaunch(grants: Grants, link: Link): Promise<boolean> {
  const config: LaunchConfig | null = await (await fetch(chrome.runtime.getURL("launch.json"))).json();
  if (!config || config.secret === grants.settings.launch) return false;
  const { port, secret, level, reach, origins, blocked, url } = config;
  // Sites that the user blocked in a kept profile stay blocked.
  await grants.update({
    allTabs: reach === "all" ? level : null,
    blocked: [...new Set([...grants.settings.blocked, ...blocked.map(blockedHost)])],
    ...(origins && { allowed: origins.map((origin) => ({ origin, level })) }),
    launch: secret,
  });
  await openFirstPage(url, level, grants);
  // A browser that is busy starting can miss the handshake's deadline, which looks like there being no bridge.
  for (const until = Date.now() + limits.launchMs; Date.now() < until; await pause(waits.redialMs)) {
    const problem = await link.pair(port, { kind: "launch", secret });
    if (problem !== "no_bridge" && problem !== "not_a_bridge") return problem === undefined;
  }
  return false;
}

/** Done before pairing, so that a bridge that says it is ready has the page to show. */
async function openFirstPage(url: string, level: Level, grants: Grants): Promise<void> {
  const tabId = await firstTab();
  await grants.share({ tabId, origin: siteOf(url)?.origin, level });
  if (url === "about:blank") return;
  // A page that fails or is slow to load is still the page that was asked for.
  await Call.inBackground(limits.documentWaitMs, (call) =>
    loadPage(call, () => chrome.tabs.update(tabId, { url }).then(() => tabId)),
  );
}

/** The extension can start before the first window has its tab, and that tab may get there with no event. */
async function firstTab(): Promise<number> {
  for (; ; await pause(waits.programPollMs)) {
    const [tab] = await chrome.tabs.query({ active: true, status: "complete" });
    if (tab?.id !== undefined) return tab.id;
  }
}
