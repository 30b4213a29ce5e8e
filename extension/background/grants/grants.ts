import type { Level } from "../../../api/contract/fields.ts";
import type { GrantChange } from "../../../api/contract/link/messages.ts";
import { randomId } from "../../../api/contract/link/proof.ts";
import { browserIdLength, tabId as publicTabId } from "../../../api/contract/tab-id.ts";
import {
  type AgentGrant,
  type GrantRules,
  highestLevel,
  levelAt,
  refusal,
  type Share,
  type Stop,
  tabRefusal,
} from "../../rules/levels.ts";
import { type Places, siteOf } from "../../rules/reach.ts";
import type { Call } from "../lifetime/call.ts";
import { Signal } from "../lifetime/signal.ts";
import { Drivers } from "./drivers.ts";
import { type Settings, settingsFrom } from "./settings.ts";
import { loadStored, store } from "./storage.ts";

/** What lasts until the browser quits. It is in `storage.session`, which content scripts cannot reach. */
interface Session {
  browserId: string;
  shares: Share[];
  agentGrants: AgentGrant[];
  /** Each stopped tab, with the stops that were made in it. */
  stopped: { tabId: number; stops: Stop[] }[];
  /** The start of the bridge whose session token was last seen. */
  bridgeSession?: string;
}

const sameStop = (one: Stop, other: Stop): boolean => one.agent.id === other.agent.id && one.origin === other.origin;

/** What the user has granted. Only the popup, the shortcut and a launch widen it. `rules/levels.ts` says what it means. */
export class Grants {
  /** `byTab` is given when that tab has only closed or moved, so that the call that made it do so may finish. */
  readonly changed = new Signal<[byTab: number | undefined]>();
  /** A grant was given or taken back. */
  readonly logged = new Signal<[change: GrantChange]>();
  /** The bridge has said which tokens are still good. */
  readonly tokensKept = new Signal<[ids: readonly string[]]>();
  readonly drivers = new Drivers();
  /** Resolves when the last Stop has learnt which site it was made on. */
  settled: Promise<unknown> = Promise.resolve();
  private bridgeHosts: string[] = [];
  private recordedTab: number | undefined;
  private currentRules: GrantRules | undefined;

  private constructor(
    public settings: Readonly<Settings>,
    private session: Session,
  ) {}

  static async load(): Promise<Grants> {
    const fresh: Session = { browserId: randomId(browserIdLength), shares: [], agentGrants: [], stopped: [] };
    const [settings, { grants = fresh }] = await Promise.all([
      loadStored<Settings>("settings").then(settingsFrom),
      chrome.storage.session.get<{ grants?: Session }>("grants"),
    ]);
    await chrome.storage.session.set({ grants });
    return new Grants(settings, grants);
  }

  get browserId(): string {
    return this.session.browserId;
  }

  get rules(): GrantRules {
    if (this.currentRules) return this.currentRules;
    const { allTabs, allowed, blocked, stops, port } = this.settings;
    const { shares, agentGrants, stopped } = this.session;
    this.currentRules = {
      ...{ allTabs, allowed, blocked, stops, shares, agentGrants },
      stoppedTabs: stopped.map(({ tabId }) => tabId),
      recordedTab: this.recordedTab,
      bridge: { port, hosts: this.bridgeHosts },
    };
    return this.currentRules;
  }

  /** With no `agentId`, this and the methods after it ask about any agent. */
  levelAt(tabId: number | null, places: Places, agentId?: string): Level | undefined {
    return levelAt(tabId, places, this.rules, agentId);
  }

  reaches(tabId: number | null, places: Places, agentId?: string): boolean {
    return this.levelAt(tabId, places, agentId) !== undefined;
  }

  /** Whether the tab is in reach on some site. */
  covers(tabId: number, agentId?: string): boolean {
    return highestLevel(tabId, this.rules, agentId) !== undefined;
  }

  /** Whether the tab may be controlled on some site or, with no tab, whether anything may. */
  mayControl(tabId: number | null, agentId?: string): boolean {
    return highestLevel(tabId, this.rules, agentId) === "control";
  }

  isStopped(tabId: number): boolean {
    return this.rules.stoppedTabs.includes(tabId);
  }

  check(tabId: number | null, places: Places, agentId?: string, needs: Level = "read"): void {
    const refused = refusal(tabId, places, needs, this.rules, agentId);
    if (refused) throw refused;
  }

  checkTab(tabId: number, agentId?: string): void {
    const refused = tabRefusal(tabId, this.rules, agentId);
    if (refused) throw refused;
  }

  /** Lets a call work in a document, for as long as its agent has the level there that the call needs. */
  admit(call: Call, tabId: number, places: Places): void {
    this.check(tabId, places, call.agent.id, call.needs);
    call.admitted.add(places);
  }

  /** Applies at once, and resolves when it is stored. */
  update(change: Partial<Settings>): Promise<void> {
    this.settings = { ...this.settings, ...change };
    this.announce();
    return store("settings", this.settings);
  }

  log(operation: string, { tabId, origin, level, agent }: Partial<AgentGrant> = {}): void {
    const tab = tabId === undefined ? undefined : publicTabId(this.browserId, tabId);
    this.logged.emit({ operation, tab, site: origin, level, agent, time: Date.now() });
  }

  /** Shares a tab on one origin, or sets its level there. */
  async share(share: Share): Promise<void> {
    const others = this.session.shares.filter(({ tabId, origin }) => tabId !== share.tabId || origin !== share.origin);
    const index = this.session.shares.findIndex((each) => !others.includes(each));
    this.log("share_tab", share);
    await Promise.all([
      this.resumeTab(share.tabId),
      this.updateSession({ shares: others.toSpliced(index < 0 ? others.length : index, 0, share) }),
    ]);
  }

  /** A tab that an agent opens has the level of its site. One that a granted tab opens on its own origin is granted alike. */
  shareOpened(tabId: number, opener?: { tabId: number; url: string }): Promise<void> {
    const { shares, agentGrants } = this.session;
    const inherited = agentGrants
      .filter((grant) => opener && grant.tabId === opener.tabId && grant.origin === siteOf(opener.url)?.origin)
      .map((grant) => ({ ...grant, tabId }));
    for (const grant of inherited) this.log("inherit_grant", grant);
    return this.updateSession({
      shares: [...shares, { tabId, level: "control", opened: true }],
      agentGrants: [...agentGrants, ...inherited],
    });
  }

  async unshare(which: (share: Share) => boolean): Promise<void> {
    const { shares } = this.session;
    for (const share of shares.filter(which)) this.log("unshare_tab", share);
    await this.updateSession({ shares: shares.filter((share) => !which(share)) });
  }

  async grant(grant: AgentGrant): Promise<void> {
    const isSame = ({ agent, tabId, origin, level }: AgentGrant): boolean =>
      agent.id === grant.agent.id && tabId === grant.tabId && origin === grant.origin && level === grant.level;
    this.log("allow_request", grant);
    await this.updateSession({ agentGrants: [...this.session.agentGrants.filter((each) => !isSame(each)), grant] });
  }

  async takeBack(which: (grant: AgentGrant) => boolean, why = "take_back", byTab?: number): Promise<void> {
    const { agentGrants } = this.session;
    const ended = agentGrants.filter(which);
    for (const grant of ended) this.log(why, grant);
    if (ended.length > 0) await this.updateSession({ agentGrants: agentGrants.filter((each) => !which(each)) }, byTab);
  }

  /** Control that was asked for ends for good when its tab leaves the origin. A new tab starts out blank. */
  tabMoved(tabId: number, url: string): Promise<void> {
    const hasLeft = (grant: AgentGrant): boolean =>
      grant.tabId === tabId && grant.level === "control" && grant.origin !== siteOf(url)?.origin;
    return this.takeBack((grant) => url !== "about:blank" && hasLeft(grant), "grant_ended", tabId);
  }

  /** What was granted or stopped in a tab stays with it when the browser gives it a new number. */
  tabRenumbered(from: number, to: number): Promise<void> {
    const follow = <T extends { tabId?: number | undefined }>(list: T[]): T[] =>
      list.map((each) => (each.tabId === from ? { ...each, tabId: to } : each));
    const { shares, agentGrants, stopped } = this.session;
    return this.updateSession({ shares: follow(shares), agentGrants: follow(agentGrants), stopped: follow(stopped) });
  }

  async tabClosed(tabId: number): Promise<void> {
    const { shares, stopped } = this.session;
    const isOther = (each: { tabId: number }): boolean => each.tabId !== tabId;
    this.drivers.forget(tabId);
    const ended = this.takeBack((grant) => grant.tabId === tabId, "grant_ended", tabId);
    if (![...shares, ...stopped].every(isOther))
      await this.updateSession({ shares: shares.filter(isOther), stopped: stopped.filter(isOther) }, tabId);
    await ended;
  }

  /** Ends what was given to tokens that have ended. The session token is a new one at each start of the bridge. */
  async keepTokens(ids: readonly string[], bridgeSession = this.session.bridgeSession): Promise<void> {
    this.tokensKept.emit(ids);
    const restarted = bridgeSession !== this.session.bridgeSession;
    const stops = this.settings.stops.filter(({ agent }) => ids.includes(agent.id));
    await Promise.all([
      this.takeBack(({ agent }) => !ids.includes(agent.id) || (restarted && agent.id === "session"), "grant_ended"),
      restarted && this.updateSession({ bridgeSession }),
      stops.length < this.settings.stops.length && this.update({ stops }),
    ]);
  }

  /** Closes the tab to every agent, and its site to those that were working in it. */
  async stop(tabId: number): Promise<void> {
    if (this.isStopped(tabId)) return;
    const agents = this.drivers.of(tabId);
    const stopped = { tabId, stops: [] as Stop[] };
    const saved = this.updateSession({
      stopped: [...this.session.stopped, stopped],
      shares: this.session.shares.filter((share) => share.tabId !== tabId),
      agentGrants: this.session.agentGrants.filter((grant) => grant.tabId !== tabId),
    });
    const found = chrome.tabs.get(tabId).catch(() => undefined);
    const applied = found.then((tab) => {
      const origin = siteOf(tab?.url ?? "")?.origin;
      stopped.stops = origin ? agents.map((agent) => ({ agent, origin })) : [];
      for (const stop of stopped.stops.length > 0 ? stopped.stops : [{}]) this.log("stop", { ...stop, tabId });
      const earlier = this.settings.stops.filter((old) => !stopped.stops.some((stop) => sameStop(old, stop)));
      return [this.update({ stops: [...earlier, ...stopped.stops] }), this.updateSession({})];
    });
    this.settled = Promise.all([this.settled, applied]).then(() => {});
    await Promise.all([saved, ...(await applied)]);
  }

  /** Undoes a Stop in a tab, and the stops on its site that came with it. It shares nothing. */
  async resumeTab(tabId: number): Promise<void> {
    const own = this.session.stopped.find((each) => each.tabId === tabId);
    if (!own) return;
    if (own.stops.length === 0) this.log("undo_stop", { tabId });
    await Promise.all([
      this.updateSession({ stopped: this.session.stopped.filter((each) => each !== own) }),
      ...own.stops.map((stop) => this.resumeAgent(stop)),
    ]);
  }

  /** Lets an agent onto a site again. A tab stays stopped for as long as any stop that was made in it stands. */
  async resumeAgent(undone: Stop): Promise<void> {
    const stops = this.settings.stops.filter((stop) => !sameStop(stop, undone));
    if (stops.length === this.settings.stops.length) return;
    const stands = (made: Stop): boolean => stops.some((stop) => sameStop(stop, made));
    const stopped = this.session.stopped.filter((tab) => tab.stops.length === 0 || tab.stops.some(stands));
    this.log("undo_stop", undone);
    await Promise.all([this.update({ stops }), this.updateSession({ stopped })]);
  }

  /** Takes back all that was granted, so that the next pairing starts with nothing. Blocked sites stay blocked. */
  async unpair(): Promise<void> {
    await Promise.all([
      this.update({ pairing: null, on: false, allTabs: null, allowed: [], stops: [] }),
      this.updateSession({ shares: [], agentGrants: [], stopped: [] }),
    ]);
  }

  letUserRecord(tabId: number | undefined): void {
    this.recordedTab = tabId;
    this.announce();
  }

  setBridgeHosts(hosts: string[]): void {
    this.bridgeHosts = hosts;
    this.announce();
  }

  private updateSession(change: Partial<Session>, byTab?: number): Promise<void> {
    this.session = { ...this.session, ...change };
    this.announce(byTab);
    return chrome.storage.session.set({ grants: this.session });
  }

  private announce(byTab?: number): void {
    this.currentRules = undefined;
    this.changed.emit(byTab);
  }
}
