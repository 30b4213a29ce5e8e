import { listen, type Release } from "../lifetime/signal.ts";
import type { Grants } from "./grants.ts";

/** Tells the grants where tabs go, but only while an agent has control that a move would end. */
export function followControlledTabs(grants: Grants): void {
  let release: Release | undefined;
  const review = (): void => {
    if (grants.rules.agentGrants.some(({ tabId, level }) => tabId !== undefined && level === "control")) {
      release ??= listen(chrome.tabs.onUpdated, (tabId, { url }) => void (url && grants.tabMoved(tabId, url)));
    } else {
      release?.();
      release = undefined;
    }
  };
  grants.changed.on(review);
  review();
  // A tab may have moved while the browser had this script ended.
  if (release) void chrome.tabs.query({}).then((all) => all.map(({ id = -1, url }) => url && grants.tabMoved(id, url)));
}
