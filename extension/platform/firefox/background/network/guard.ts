import type { Guard } from "../../../../background/guard/platform.ts";
import { listen, type Release } from "../../../../background/lifetime/signal.ts";
import { hostIn } from "../../../../rules/hosts.ts";
import { isBlocked } from "../../../../rules/reach.ts";
import { firefox } from "../api.ts";
import { listenersInPlace } from "./event-barrier.ts";
import { type RequestDetails, seenRequest } from "./request-details.ts";

async function isAgents(details: RequestDetails, guard: Guard): Promise<boolean> {
  const { tabId, type, originUrl } = details;
  await guard.opening();
  const tab = tabId < 0 ? undefined : await firefox.tabs.get(tabId).catch(() => undefined);
  // What a sandboxed frame begins has no origin, like an address that the user typed.
  const mayBeSandboxed = !hostIn(originUrl) && !originUrl?.startsWith("moz-extension:") && guard.acting();
  if (!guard.tabIds().includes(tabId)) {
    // A worker has no tab, and a pop-up's first request can come before the news of who opened it.
    const isNew = tab?.url === "about:blank" && !guard.openedByUser(tabId);
    if (isNew && tab.openerTabId !== undefined)
      return guard.tabIds().includes(tab.openerTabId) && (!!hostIn(originUrl) || mayBeSandboxed);
    return (!tab || isNew) && guard.hosts().includes(hostIn(originUrl));
  }
  if (type === "main_frame") {
    if (originUrl?.startsWith("moz-extension:")) return !guard.isUsersNavigation(tabId, "extension");
    // The user can type only in a tab that is in front.
    return !guard.isUsersNavigation(tabId, !originUrl && tab?.active && !mayBeSandboxed ? "browser" : "page");
  }
  // The page that the user went to may ask for things before its arrival is known.
  const [top = ""] = seenRequest(details).places;
  return !isBlocked(top, guard.blocked()) || guard.hosts(tabId).includes(hostIn(top));
}

/** Gives the function that keeps a blocking listener on the blocked sites, and on no others. */
export function guardEnforcer(): (guard: Guard) => Promise<void> {
  let listening = "";
  let unlisten: Release | undefined;
  return async (guard) => {
    const blocked = guard.blocked();
    if (String(blocked) === listening) return;
    const decide = async (details: RequestDetails): Promise<{ cancel: boolean }> => {
      const cancel = isBlocked(details.url, guard.blocked()) && (await isAgents(details, guard));
      const { method, resourceType } = seenRequest(details);
      if (cancel) guard.cancelled(details.tabId, hostIn(details.originUrl), { method, resourceType });
      return { cancel };
    };
    const urls = blocked.flatMap((host) =>
      /^\[|^[\d.]+$/.test(host) ? [`*://${host}/*`] : [`*://*.${host}/*`, `*://*.${host}./*`],
    );
    const earlier = unlisten;
    unlisten = urls.length > 0 ? listen(firefox.webRequest.onBeforeRequest, decide, { urls }, ["blocking"]) : undefined;
    await listenersInPlace();
    earlier?.();
    listening = String(blocked);
  };
}
