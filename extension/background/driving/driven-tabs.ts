import { PillionError } from "../../../api/contract/errors.ts";
import { limits, waits } from "../../../api/contract/limits.ts";
import type { DialogPlan, DialogSeen, Effects } from "../../../api/contract/operations/actions.ts";
import { isAbort } from "../../rules/navigation-errors.ts";
import { isBlocked } from "../../rules/reach.ts";
import { shortenSafely } from "../../rules/safe-cuts.ts";
import type { Grants } from "../grants/grants.ts";
import type { Call } from "../lifetime/call.ts";
import { Holds, PerTab } from "../lifetime/held-per-tab.ts";
import { countedHooks, listen, type Release, Signal } from "../lifetime/signal.ts";
import type { Link } from "../link/link.ts";
import type { Dialogs } from "../tabs/dialogs.ts";
import type { Tabs } from "../tabs/tabs.ts";
import { Traffic } from "../tabs/traffic.ts";
import type { ChangeWatch } from "./changes.ts";
import type { DrivingPlatform } from "./platform.ts";

/** What is kept about a tab from an agent's first action in it until it falls idle. */
export class DrivenTab {
  readonly traffic = new Traffic();
  /** Something that an action reports has happened. */
  readonly happened = new Signal();
  dialogs: DialogSeen[] = [];
  lateDialogs: DialogSeen[] = [];
  opened: { tabId: number; url: string }[] = [];
  /** Frames whose navigation has ended in an error page since the last action began. */
  readonly failedFrames = new Set<number>();
  plan: DialogPlan = {};
  /** The page before the last action, if a dialog kept that from saying what changed. */
  unfinished: ChangeWatch | undefined;
  /** When the last action ended, or infinity while one runs. */
  actedUntil = 0;
  queue: Promise<unknown> = Promise.resolve();
  watching: Promise<Release> | undefined;

  constructor(readonly holds: Holds) {}

  /** The dialogs since the last answer, the latest action's own first. `taken` are those that this answer has so far. */
  takeDialogs(taken: Effects = {}): Pick<Effects, "dialog" | "otherDialogs"> {
    const cut = (seen: DialogSeen): DialogSeen => ({ ...seen, message: shortenSafely(seen.message, 2_000) });
    const [dialog, ...more] = [...(taken.dialog ? [taken.dialog] : []), ...this.dialogs.splice(0).map(cut)];
    const others = [...(taken.otherDialogs ?? []), ...this.lateDialogs.splice(0).map(cut), ...more];
    return { dialog, otherDialogs: others.length > 0 ? others : undefined };
  }

  actedWithin(ms: number): boolean {
    return Date.now() < this.actedUntil + ms;
  }
}

export const stayed = (): PillionError =>
  new PillionError(
    "navigation_failed",
    "The page asked whether to leave it, and stayed.",
    'It may hold unsaved work. To leave anyway, navigate with `dialog: "accept"`.',
  );

/** A navigation that the page's `beforeunload` dialog ends gives no event at all. */
export function toldToStay(tab: DrivenTab, call: Call): Promise<never> {
  const isRefused = (): boolean =>
    tab.dialogs.some(({ type, state }) => type === "beforeunload" && state === "dismissed");
  return new Promise((_, reject) => call.onEnd(tab.happened.on(() => isRefused() && reject(stayed()))));
}

export class DrivenTabs {
  readonly adopted = new Signal<[sourceTabId: number, tabId: number]>();
  private readonly driven = new PerTab<DrivenTab>(() =>
    countedHooks(
      listen(
        chrome.webNavigation.onErrorOccurred,
        ({ tabId, frameId, error }) => isAbort(error) || this.driven.get(tabId)?.failedFrames.add(frameId),
      ),
      listen(chrome.webNavigation.onCreatedNavigationTarget, ({ sourceTabId, tabId, url }) =>
        this.adopt(sourceTabId, tabId, url),
      ),
    ),
  );

  constructor(
    private readonly platform: DrivingPlatform,
    private readonly grants: Grants,
    private readonly tabs: Tabs,
    dialogs: Dialogs,
    link: Link,
  ) {
    link.dropped.on(() => {
      for (const [tabId] of this.driven.entries()) this.forget(tabId);
    });
    tabs.closed.on((tabId) => this.forget(tabId));
    grants.changed.on(() => {
      for (const [tabId] of this.driven.entries()) if (!grants.covers(tabId)) this.forget(tabId);
    });
    dialogs.claim = (tabId, { type, message, answer, url }) => {
      const tab = this.driven.get(tabId);
      if (!tab?.actedWithin(limits.dialogMs) || isBlocked(url, grants.rules.blocked)) return undefined;
      const { dialog, dialogText } = tab.plan;
      tab.dialogs.push({ type, message, state: dialog ? `${dialog}ed` : "open" });
      if (dialog) answer(dialog === "accept", dialogText).catch(() => {});
      tab.happened.emit();
      return dialog ? "answered" : "left open";
    };
    dialogs.answeredAtOnce.on((tabId, seen) => {
      this.driven.get(tabId)?.dialogs.push(seen);
      this.driven.get(tabId)?.happened.emit();
    });
  }

  /** The tab's record, held until the call ends. */
  use(call: Call): DrivenTab {
    const { tabId } = call;
    const tab = this.driven.obtain(
      tabId,
      () =>
        new DrivenTab(
          new Holds(
            () => limits.drivenMs,
            () => this.forget(tabId),
          ),
        ),
    );
    call.onEnd(tab.holds.take());
    return tab;
  }

  /** Waits for the tab's earlier actions. Until the call ends, and a little after, its dialogs and new tabs are this one's. */
  async takeTurn({ dialog, dialogText }: DialogPlan, call: Call): Promise<DrivenTab> {
    const tab = this.use(call);
    const earlier = tab.queue;
    tab.queue = new Promise<void>((resolve) => call.onEnd(resolve)).then(() => earlier);
    await call.within(earlier);
    tab.lateDialogs.push(...tab.dialogs.splice(0).filter(({ state }) => state !== "open"));
    tab.failedFrames.clear();
    tab.unfinished = undefined;
    tab.plan = { dialog: dialog ?? (dialogText === undefined ? undefined : "accept"), dialogText };
    tab.actedUntil = Number.POSITIVE_INFINITY;
    call.onEnd(() => Object.assign(tab, { actedUntil: Date.now() }));
    return tab;
  }

  /** Counts the tab's requests from now on, so that a later wait knows of those that an action starts. */
  async watchTraffic(call: Call): Promise<void> {
    const tab = this.use(call);
    tab.watching ??= this.platform.watchTraffic(call.tabId, tab.traffic, call).catch((error) => {
      tab.watching = undefined;
      throw error;
    });
    await call.within(tab.watching);
  }

  /** A tab that an action opens is shared as one that the agent opened is, and does not take the user's place. */
  async adopt(sourceTabId: number, tabId: number, url: string): Promise<void> {
    const source = this.driven.get(sourceTabId);
    if (!source?.actedWithin(waits.activationMs) || source.opened.some((each) => each.tabId === tabId)) return;
    source.opened.push({ tabId, url });
    void this.grants.shareOpened(tabId, { tabId: sourceTabId, url });
    this.adopted.emit(sourceTabId, tabId);
    source.happened.emit();
    await this.tabs.keepBehind(tabId, sourceTabId);
  }

  private forget(tabId: number): void {
    const tab = this.driven.get(tabId);
    this.driven.delete(tabId);
    tab?.holds.end();
    tab?.watching?.then(
      (release) => release(),
      () => {},
    );
  }
}
