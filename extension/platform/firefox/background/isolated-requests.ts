import type { Grants } from "../../../background/grants/grants.ts";
import { PerTab } from "../../../background/lifetime/held-per-tab.ts";
import { countedHooks, listen, type Release } from "../../../background/lifetime/signal.ts";
import { placeRefusal } from "../../../rules/reach.ts";
import { firefox } from "./api.ts";
import { listenersInPlace } from "./network/event-barrier.ts";

/**
 * Firefox gives content scripts a `window.fetch` that reads any site with the user's cookies, and it cannot be taken
 * away. Such requests name no tab and no origin, so once isolated eval has run in a tab, all that go out of reach are
 * cancelled. The code may have left a timer behind, so this lasts until the tab closes or the switch goes off.
 */
export class IsolatedRequests {
  /** For each guarded tab, when the listeners are in place. */
  private readonly tabs: PerTab<Promise<void>> = new PerTab(() => this.listen());

  constructor(private readonly grants: Grants) {
    grants.changed.on(() => {
      if (!grants.settings.on) for (const [tabId] of this.tabs.entries()) this.tabs.delete(tabId);
    });
  }

  guard(tabId: number): Promise<void> {
    return this.tabs.obtain(tabId, listenersInPlace);
  }

  private listen(): Release {
    return countedHooks(
      listen(
        firefox.webRequest.onBeforeRequest,
        ({ url, originUrl }) => ({ cancel: !originUrl && placeRefusal([url], this.grants.rules) !== undefined }),
        { urls: ["<all_urls>"], tabId: -1, types: ["xmlhttprequest", "websocket"] },
        ["blocking"],
      ),
      listen(firefox.tabs.onRemoved, (closed) => this.tabs.delete(closed)),
    );
  }
}
