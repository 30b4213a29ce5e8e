import type { Grants } from "../../../background/grants/grants.ts";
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
  private readonly tabs = new Set<number>();
  private unlisten: Release | undefined;
  private inPlace: Promise<void> | undefined;

  constructor(private readonly grants: Grants) {
    grants.changed.on(() => grants.settings.on || this.forget(...this.tabs));
  }

  guard(tabId: number): Promise<void> {
    this.tabs.add(tabId);
    this.unlisten ??= countedHooks(
      listen(
        firefox.webRequest.onBeforeRequest,
        ({ url, originUrl }) => ({ cancel: !originUrl && placeRefusal([url], this.grants.rules) !== undefined }),
        { urls: ["<all_urls>"], tabId: -1, types: ["xmlhttprequest", "websocket"] },
        ["blocking"],
      ),
      listen(firefox.tabs.onRemoved, (closed) => this.forget(closed)),
    );
    this.inPlace ??= listenersInPlace();
    return this.inPlace;
  }

  private forget(...tabIds: number[]): void {
    for (const tabId of tabIds) this.tabs.delete(tabId);
    if (this.tabs.size > 0) return;
    this.unlisten?.();
    this.unlisten = this.inPlace = undefined;
  }
}
