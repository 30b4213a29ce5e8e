import { PillionError } from "../../../api/contract/errors.ts";
import { limits, waits } from "../../../api/contract/limits.ts";
import type { Effects } from "../../../api/contract/operations/actions.ts";
import { hostIn } from "../../rules/hosts.ts";
import { isBlocked } from "../../rules/reach.ts";
import type { Grants } from "../grants/grants.ts";
import type { Call } from "../lifetime/call.ts";
import { OneAtATime } from "../lifetime/one-at-a-time.ts";
import { listen, type Release, releaseAll, Signal } from "../lifetime/signal.ts";
import { framesOf } from "../tabs/frames.ts";
import type { Cancelled, Guard, GuardPlatform, Navigator } from "./platform.ts";

interface GuardedTab {
  hosts: string[];
  /** The tab whose page opened it, and can still steer it. */
  opener?: number | undefined;
  /** A navigation that begins before this time is an action's. */
  actingUntil: number;
  /** Pillion itself began the navigation that is under way. */
  agentLoads: boolean;
  /** The page that is on its way is to be guarded too. */
  carriesOver: boolean;
  cancelled: Cancelled[];
}

interface Progress {
  loads: boolean;
  cancelled: number;
  /** The call opened its tab, and has to close that before it answers. */
  opens?: boolean;
  refusal?: PillionError;
}

type Commit = chrome.webNavigation.WebNavigationTransitionCallbackDetails;

const hostsOf = (urls: string[]): string[] => urls.map((url) => hostIn(url)).filter(Boolean);

/**
 * The pages in which an agent has acted, and which therefore may not reach a blocked site. They are followed even
 * while no site is blocked, and after the switch goes off, because an agent's code lives as long as its page.
 */
export class GuardedTabs implements Guard {
  readonly refused = new Signal<[tabId: number, request: Cancelled]>();
  private tabs = new Map<number, GuardedTab>();
  private readonly calls = new Map<Call, Progress>();
  private readonly usersTabs = new Set<number>();
  private readonly openings = new Set<Promise<unknown>>();
  private readonly changes = new OneAtATime();
  private readonly started = Promise.withResolvers<void>();
  private parts: { grants: Grants; platform: GuardPlatform } | undefined;
  private actingEnds: ReturnType<typeof setTimeout> | undefined;
  private enforced: Promise<void> = Promise.resolve();
  // Made before any `await`, so that the navigation which wakes a service worker is heard.
  private unlisten: Release | undefined = this.listen();

  async start(grants: Grants, platform: GuardPlatform): Promise<void> {
    const { guarded } = await chrome.storage.session.get<{ guarded?: [number, GuardedTab][] }>("guarded");
    this.tabs = new Map(guarded);
    this.parts = { grants, platform };
    let { blocked } = grants.rules;
    grants.changed.on(() => {
      if (String(blocked) !== String(grants.rules.blocked)) void this.update();
      ({ blocked } = grants.rules);
    });
    void this.update();
    this.started.resolve();
  }

  /** Guards the call's tab before the call does anything there. `loads` says that the call itself navigates. */
  async enter(call: Call, loads: boolean): Promise<void> {
    const { tabId } = call;
    if (!this.tabs.has(tabId)) {
      const urls = (await framesOf(tabId)).map(({ url }) => url);
      if (!this.tabs.has(tabId)) this.add(tabId, urls);
    }
    this.follow(call, loads);
    await call.within(this.enforced);
  }

  /** Opens a tab for a call. `create` gives its id, and even its first request is guarded. */
  async open(call: Call, url: string, create: () => Promise<number>): Promise<number> {
    const { promise: opening, resolve } = Promise.withResolvers<void>();
    this.openings.add(opening);
    try {
      await this.update();
      const tabId = await create();
      const byAction = this.calls.has(call);
      Object.assign(this.add(tabId, [url]), { agentLoads: true, carriesOver: true });
      if (!byAction) this.follow(Object.assign(call, { tabId }), true, true);
      return tabId;
    } finally {
      this.openings.delete(opening);
      resolve();
      void this.update();
    }
  }

  /** Set if the page that a call opened has led to a blocked site. */
  refusalOf(call: Call): PillionError | undefined {
    return this.calls.get(call)?.refusal;
  }

  /** Adds to an action's answer how many requests were cancelled during it. */
  effectsOf(call: Call): () => Promise<Effects> {
    return async () => ({ blockedRequests: this.calls.get(call)?.cancelled || undefined });
  }

  /** One request of each type that was cancelled in the tab's page. */
  cancelledIn(tabId: number): Cancelled[] {
    return this.tabs.get(tabId)?.cancelled ?? [];
  }

  blocked(): readonly string[] {
    return (this.tabs.size + this.openings.size > 0 && this.parts?.grants.rules.blocked) || [];
  }

  tabIds(): number[] {
    return [...this.tabs.keys()];
  }

  hosts(tabId?: number): string[] {
    return [...new Set([...this.tabs].flatMap(([id, { hosts }]) => ((tabId ?? id) === id ? hosts : [])))];
  }

  opening(): Promise<unknown> | undefined {
    return this.openings.size > 0 ? Promise.all(this.openings) : undefined;
  }

  acting(): boolean {
    return this.calls.size > 0 || [...this.tabs.values()].some(({ actingUntil }) => Date.now() < actingUntil);
  }

  openedByUser(tabId: number): boolean {
    return this.usersTabs.has(tabId);
  }

  isUsersNavigation(tabId: number, by: Navigator): boolean {
    const tab = this.tabs.get(tabId);
    if (!tab) return by !== "page" || this.openedByUser(tabId);
    return by !== "page" && !tab.agentLoads && (by === "browser" || this.callsIn(tabId).length === 0);
  }

  cancelled(tabId: number, from: string, request: Cancelled): void {
    const own = this.tabs.get(tabId);
    for (const [id, tab] of this.tabs) {
      if (own ? tab !== own : !tab.hosts.includes(from)) continue;
      if (!tab.cancelled.some(({ resourceType }) => resourceType === request.resourceType)) tab.cancelled.push(request);
      this.refused.emit(id, request);
      for (const [call, progress] of this.callsIn(id)) {
        progress.cancelled++;
        if (!own || request.resourceType !== "document") continue;
        progress.refusal = ledToBlockedSite();
        if (!progress.opens) call.abort(progress.refusal);
      }
    }
    if (own && request.resourceType === "document") own.agentLoads = false;
  }

  async emptied(tabId: number, byUser: boolean): Promise<void> {
    if (byUser || !this.tabs.has(this.tabs.get(tabId)?.opener ?? -1)) this.tabs.delete(tabId);
    await this.update();
  }

  private callsIn(tabId: number): [Call, Progress][] {
    return [...this.calls].filter(([call]) => call.tabId === tabId);
  }

  private add(tabId: number, urls: string[], opener?: number): GuardedTab {
    const hosts = [...new Set([...hostsOf(urls), ...this.hosts(opener ?? tabId)])];
    const tab = { hosts, opener, actingUntil: 0, agentLoads: false, carriesOver: false, cancelled: [] };
    this.tabs.set(tabId, tab);
    void this.update();
    return tab;
  }

  private follow(call: Call, loads: boolean, opens = false): void {
    const tab = this.tabs.get(call.tabId);
    if (!tab) return;
    tab.agentLoads ||= loads;
    const wasActing = this.acting();
    this.calls.set(call, { loads, opens, cancelled: 0 });
    if (!wasActing && this.blocked().length > 0) void this.update();
    call.onEnd(() => {
      this.calls.delete(call);
      tab.actingUntil = Date.now() + waits.activationMs;
      clearTimeout(this.actingEnds);
      if (this.blocked().length > 0)
        this.actingEnds = setTimeout(() => this.update(), waits.activationMs + limits.pollMs);
      // A navigation goes on after its call has been given up.
      if (loads && call.ranToItsEnd) tab.agentLoads = false;
    });
  }

  private listen(): Release {
    const { webNavigation, tabs } = chrome;
    const inTurn =
      <Details>(hear: (details: Details) => void) =>
      (details: Details): void =>
        this.parts ? hear(details) : void this.started.promise.then(() => hear(details));
    return releaseAll(
      listen(
        webNavigation.onBeforeNavigate,
        inTurn(({ tabId, frameId }) => {
          const tab = this.tabs.get(tabId);
          if (tab && frameId === 0) tab.carriesOver ||= this.callsIn(tabId).length > 0 || Date.now() < tab.actingUntil;
        }),
      ),
      listen(
        webNavigation.onCommitted,
        inTurn((commit) => this.committed(commit)),
      ),
      listen(
        webNavigation.onCreatedNavigationTarget,
        inTurn(({ sourceTabId, tabId }) => {
          if (this.tabs.has(sourceTabId)) this.add(tabId, [], sourceTabId).carriesOver = true;
          else this.usersTabs.add(tabId);
        }),
      ),
      listen(
        tabs.onRemoved,
        inTurn((tabId) => {
          this.usersTabs.delete(tabId);
          if (this.tabs.delete(tabId)) void this.update();
        }),
      ),
    );
  }

  private committed({ tabId, frameId, url, transitionType, transitionQualifiers }: Commit): void {
    const tab = this.tabs.get(tabId);
    // The browser's rules have to learn that a new tab is the user's.
    if (!tab) return void (frameId === 0 && this.blocked().length > 0 && this.update());
    const host = hostIn(url);
    if (frameId !== 0) {
      if (!host || tab.hosts.includes(host)) return;
      tab.hosts.push(host);
    } else if (url !== "about:blank") {
      const typed =
        /typed|bookmark|generated|keyword/.test(transitionType) || transitionQualifiers.includes("from_address_bar");
      const follows = tab.carriesOver || transitionQualifiers.includes("client_redirect");
      const agents = tab.agentLoads || (!typed && (follows || this.tabs.has(tab.opener ?? -1)));
      if (!agents || isBlocked(url, this.blocked())) this.tabs.delete(tabId);
      const stillLoads = this.callsIn(tabId).some(([, { loads }]) => loads);
      Object.assign(tab, {
        hosts: host ? [host] : tab.hosts,
        agentLoads: stillLoads,
        carriesOver: false,
        cancelled: [],
      });
    }
    void this.update();
  }

  /** A failure is kept in `enforced`, so that no call acts in a page that could not be guarded. */
  private update(): Promise<void> {
    if (this.tabs.size + this.openings.size > 0) this.unlisten ??= this.listen();
    else {
      this.unlisten?.();
      this.unlisten = undefined;
      this.usersTabs.clear();
    }
    void chrome.storage.session.set({ guarded: [...this.tabs] });
    this.enforced = this.changes.run(async () => this.parts?.platform.enforceGuard(this));
    this.enforced.catch(() => {});
    return this.enforced;
  }
}

function ledToBlockedSite(): PillionError {
  return new PillionError(
    "site_not_allowed",
    "That led to a site that the user has blocked, so the navigation was cancelled (blocked_by_user).",
    "Nothing was sent there. Only the user can unblock the site.",
  );
}
