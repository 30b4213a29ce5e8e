import type { Guard } from "../../../../background/guard/platform.ts";
import { listen, type Release, releaseAll } from "../../../../background/lifetime/signal.ts";
import { isBlocked } from "../../../../rules/reach.ts";
import { type BlockedRequest, type Condition, onBlocked, setSessionRules } from "./session-rules.ts";

function conditionsFor(guard: Guard, usersTabs: number[]): Condition[] {
  const requestDomains = [...guard.blocked()];
  if (requestDomains.length === 0) return [];
  const [tabIds, hosts] = [guard.tabIds(), guard.hosts()];
  // A pop-up's first request leaves before a rule could name its tab, so these rules name the tabs that they spare.
  const elsewhere = { requestDomains, excludedInitiatorDomains: requestDomains };
  const inNewTabs = { ...elsewhere, excludedTabIds: [...usersTabs, chrome.tabs.TAB_ID_NONE] };
  return [
    tabIds.length > 0 && { requestDomains, tabIds },
    hosts.length > 0 && { ...elsewhere, initiatorDomains: hosts, excludedTabIds: usersTabs },
    guard.opening() && inNewTabs,
    // A sandboxed frame has no host by which to know its pop-ups.
    guard.acting() && { ...inNewTabs, resourceTypes: [chrome.declarativeNetRequest.ResourceType.MAIN_FRAME] },
  ].filter((condition) => !!condition);
}

/**
 * Keeps guarded tabs from blocked sites. A rule cannot tell an address that the user typed from a page's navigation,
 * so it cancels both, and the user's is made again once the guarded page has gone.
 */
export class GuardRules {
  private readonly guard = Promise.withResolvers<Guard>();
  private readonly usersNavigations = new Map<number, string>();
  /** What is blocked in these tabs is another extension's doing. */
  private spared: number[] = [];
  private written: string | undefined;
  // Made before any `await`, so that the navigation which wakes a service worker is heard.
  private unlisten: Release | undefined = this.listen();

  async enforce(guard: Guard): Promise<void> {
    this.guard.resolve(guard);
    const open = guard.blocked().length > 0 ? await chrome.tabs.query({}) : [];
    const usersTabs = open.flatMap(({ id = -1, url }) => (url && !guard.tabIds().includes(id) ? [id] : []));
    const conditions = conditionsFor(guard, usersTabs);
    if (conditions.length > 0) this.unlisten ??= this.listen();
    else {
      this.unlisten?.();
      this.unlisten = undefined;
    }
    if (JSON.stringify(conditions) === this.written) return;
    await setSessionRules(
      "guard",
      conditions.map((condition) => ({ action: "block", condition })),
    );
    this.written = JSON.stringify(conditions);
    this.spared = usersTabs;
  }

  private listen(): Release {
    return releaseAll(
      onBlocked((request) => void this.heard(request)),
      listen(chrome.webNavigation.onErrorOccurred, async ({ tabId, frameId, error }) => {
        if (frameId !== 0 || error !== "net::ERR_BLOCKED_BY_CLIENT") return;
        const guard = await this.guard.promise;
        await guard.opening();
        const url = this.usersNavigations.get(tabId);
        this.usersNavigations.delete(tabId);
        await guard.emptied(tabId, url !== undefined);
        if (url) await chrome.tabs.update(tabId, { url }).catch(() => {});
      }),
    );
  }

  private async heard({ tabId, url, method, resourceType, initiator, from }: BlockedRequest): Promise<void> {
    const guard = await this.guard.promise;
    await guard.opening();
    if (!isBlocked(url, guard.blocked())) return;
    const by = initiator === undefined ? "browser" : initiator === location.origin ? "extension" : "page";
    if (this.spared.includes(tabId) && !guard.tabIds().includes(tabId)) return;
    if (resourceType !== "document" || !guard.isUsersNavigation(tabId, by))
      guard.cancelled(tabId, from, { method, resourceType });
    else if (method === "GET") this.usersNavigations.set(tabId, url);
  }
}
