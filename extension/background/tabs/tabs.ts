import { pause } from "../../../api/contract/at-most.ts";
import { PillionError } from "../../../api/contract/errors.ts";
import { waits } from "../../../api/contract/limits.ts";
import type { TabInfo } from "../../../api/contract/operations/tabs.ts";
import { nativeTabId, noSuchTab, tabId } from "../../../api/contract/tab-id.ts";
import { isBridge, isWebPage, notShared } from "../../rules/reach.ts";
import { followControlledTabs } from "../grants/follow-tabs.ts";
import type { Grants } from "../grants/grants.ts";
import type { Call } from "../lifetime/call.ts";
import { listen, type Release, releaseAll, Signal } from "../lifetime/signal.ts";
import type { Link } from "../link/link.ts";

export type Tab = chrome.tabs.Tab & { id: number; url: string };

const asTab = (tab: chrome.tabs.Tab): Tab => ({ ...tab, id: tab.id ?? -1, url: tab.url || "about:blank" });
const remembered = 8;
/** The popup, opened as a tab. It shows the session token and holds the grants. */
const isPopup = ({ url }: Tab): boolean => url.startsWith(chrome.runtime.getURL(""));

/** The browser's tabs, as the grants let an agent see them. */
export class Tabs {
  readonly closed = new Signal<[tabId: number]>();
  /** When a window of this browser last had the focus. */
  focusedAt = 0;
  /** The tabs that were in front, latest first. */
  private recent: number[] = [];
  /** Chromium renumbers a tab when it discards it. This gives the first number, which stays its id, by the latest. */
  private firstIds = new Map<number, number>();
  private readonly firstIdsLoaded = chrome.storage.session
    .get<{ firstIds?: [number, number][] }>("firstIds")
    .then(({ firstIds = [] }) => (this.firstIds = new Map([...firstIds, ...this.firstIds])));
  private focusPoll: ReturnType<typeof setInterval> | undefined;

  constructor(
    private readonly grants: Grants,
    private readonly link: Link,
  ) {
    let unfollow: Release | undefined;
    const followWhileOn = (): void => {
      if (grants.settings.on) unfollow ??= this.follow();
      else {
        unfollow?.();
        unfollow = undefined;
      }
    };
    grants.changed.on(followWhileOn);
    followWhileOn();
    followControlledTabs(grants);
    link.othersConnected.on((others) => this.pollFocus(others));
    link.dropped.on(() => this.pollFocus(false));
  }

  /** Follows the user's focus and closing tabs, for as long as the switch is on. */
  private follow(): Release {
    const note = async (): Promise<void> => {
      const [tab] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
      if (tab?.id === undefined) return;
      this.recent = [tab.id, ...this.recent.filter((id) => id !== tab.id)].slice(0, remembered);
      if ((await chrome.windows.get(tab.windowId)).focused) this.noteFocus();
      await chrome.storage.session.set({ focus: { recent: this.recent, at: this.focusedAt } });
    };
    // A window can close while it is being asked about; the next change of focus is noted as usual.
    const moved = (): void => void note().catch(() => {});
    void chrome.storage.session.get<{ focus?: { recent: number[]; at: number } }>("focus").then(({ focus }) => {
      this.recent = focus?.recent ?? this.recent;
      this.focusedAt = focus?.at ?? this.focusedAt;
      moved();
    });
    return releaseAll(
      listen(chrome.tabs.onActivated, moved),
      listen(chrome.windows.onFocusChanged, moved),
      listen(chrome.tabs.onRemoved, (id) => {
        this.closed.emit(id);
        void this.grants.tabClosed(id);
      }),
      listen(chrome.tabs.onReplaced, (id, oldId) => {
        this.firstIds.set(id, this.firstIds.get(oldId) ?? oldId).delete(oldId);
        void chrome.storage.session.set({ firstIds: [...this.firstIds] });
        void this.grants.tabRenumbered(oldId, id);
        this.closed.emit(oldId);
      }),
    );
  }

  /** On Linux, Chromium has no event for getting the focus back from another program, so it has to be asked. */
  private pollFocus(on: boolean): void {
    clearInterval(this.focusPoll);
    const ask = async (): Promise<void> => {
      if (!(await chrome.windows.getLastFocused().catch(() => undefined))?.focused) return;
      this.noteFocus();
    };
    if (on) this.focusPoll = setInterval(ask, waits.focusPollMs);
  }

  private noteFocus(): void {
    this.focusedAt = Date.now();
    this.link.send({ type: "focused", at: this.focusedAt });
  }

  idOf(nativeId: number): string {
    return tabId(this.grants.browserId, this.firstIds.get(nativeId) ?? nativeId);
  }

  async find(nativeId: number): Promise<Tab | undefined> {
    return chrome.tabs.get(nativeId).then(asTab, () => undefined);
  }

  async all(): Promise<Tab[]> {
    return (await chrome.tabs.query({})).map(asTab);
  }

  /** The tab in front or, when that is one of pillion's own pages, the one in front before it. */
  async front(): Promise<Tab | undefined> {
    const isOwn = (tab: Tab): boolean => isPopup(tab) || isBridge(tab.url, this.grants.rules.bridge);
    const [active] = (await chrome.tabs.query({ active: true, lastFocusedWindow: true })).map(asTab);
    if (!active || !isOwn(active)) return active;
    for (const id of this.recent) {
      const tab = await this.find(id);
      if (tab && !isOwn(tab)) return tab;
    }
    return undefined;
  }

  /** Puts the user's tab back in front, if a new one that a background tab opened has taken its place. */
  async keepBehind(newId: number, openerId: number): Promise<void> {
    const before = this.recent.find((id) => id !== newId);
    if (before !== undefined && before !== openerId && (await this.find(newId))?.active)
      await chrome.tabs.update(before, { active: true }).catch(() => {});
  }

  inReach(tab: Tab, agentId?: string): boolean {
    return !tab.incognito && !isPopup(tab) && this.grants.reaches(tab.id, [tab.url], agentId);
  }

  /** The browser's own number for the tab that a call names. */
  async resolve(tab: string, agentId: string): Promise<number> {
    await this.firstIdsLoaded;
    if (tab !== "active") {
      const named = nativeTabId(this.grants.browserId, tab);
      return [...this.firstIds].find(([, first]) => first === named)?.[0] ?? named;
    }
    const front = await this.front();
    if (!front || !this.inReach(front, agentId)) throw notShared("The tab in front is out of reach.");
    return front.id;
  }

  /** The tab, if it exists and is in reach. Given a call, its agent must have the level there that the call needs. */
  async get(nativeId: number, call?: Call): Promise<Tab> {
    const tab = await this.find(nativeId);
    if (!tab || tab.incognito || isPopup(tab)) throw noSuchTab(this.idOf(nativeId));
    if (call) this.grants.admit(call, tab.id, [tab.url]);
    else this.grants.check(tab.id, [tab.url]);
    return tab;
  }

  /** The tab, if it also holds a live web page. */
  async page(nativeId: number, call?: Call): Promise<Tab> {
    let tab = await this.get(nativeId, call);
    // Chromium also calls a tab frozen for a moment as it swaps a page into its back-forward cache.
    for (
      const until = Date.now() + waits.thawMs;
      tab.frozen && Date.now() < until;
      tab = await this.get(nativeId, call)
    )
      await pause(waits.thawPollMs);
    if (isSleeping(tab)) {
      throw new PillionError(
        "tab_sleeping",
        "The browser has put that tab to sleep.",
        "Ask the user to click on it, or open its URL in a new tab.",
      );
    }
    if (!isWebPage(tab.url)) throw restricted(`pillion cannot enter ${tab.url.split(":")[0]}: pages.`);
    return tab;
  }

  async describeFor(nativeId: number, { agent }: Call): Promise<TabInfo> {
    const [tab, front] = await Promise.all([this.get(nativeId), this.front()]);
    this.grants.check(tab.id, [tab.url], agent.id);
    return this.describe(tab, front, agent);
  }

  describe(tab: Tab, front: Tab | undefined, agent: Call["agent"]): TabInfo {
    const controls = agent.scope !== "read" && this.grants.levelAt(tab.id, [tab.url], agent.id) === "control";
    return {
      id: this.idOf(tab.id),
      browser: this.grants.browserId,
      url: tab.url,
      title: tab.title ?? "",
      active: tab.id === front?.id,
      level: controls ? "control" : "read",
      pinned: tab.pinned,
      sleeping: isSleeping(tab),
    };
  }
}

const isSleeping = (tab: Tab): boolean => tab.discarded || tab.frozen === true;

export function restricted(message: string): PillionError {
  return new PillionError(
    "page_restricted",
    message,
    "Use a tab that shows an ordinary web page. From there, eval can `fetch` a data file on the same site.",
  );
}
