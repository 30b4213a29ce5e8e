import { PillionError } from "../../../api/contract/errors.ts";
import { randomId } from "../../../api/contract/link/proof.ts";
import { browserIdLength } from "../../../api/contract/tab-id.ts";
import { askHint, type Places, type ReachRules, refusal, tabRefusal } from "../../rules/reach.ts";
import { Signal } from "../lifetime/signal.ts";
import { loadSettings, type Settings, saveSettings } from "./settings.ts";

/** What lasts until the browser quits. It is in `storage.session`, which content scripts cannot reach. */
interface Session {
  browserId: string;
  /** Each shared tab, with the origins on which the user shared it. A tab that an agent opened has none. */
  shared: [tabId: number, origins: string[]][];
  stopped: number[];
}

/** What the user has granted. Only the popup, the shortcut and a launch widen it. */
export class Grants {
  readonly changed = new Signal();
  readonly browserId: string;
  readonly shared: Map<number, string[]>;
  readonly stopped: Set<number>;
  private bridgeHosts: string[] = [];
  private currentRules: ReachRules | undefined;

  private constructor(
    public settings: Readonly<Settings>,
    session: Session,
  ) {
    this.browserId = session.browserId;
    this.shared = new Map(session.shared);
    this.stopped = new Set(session.stopped);
  }

  static async load(): Promise<Grants> {
    const fresh: Session = { browserId: randomId(browserIdLength), shared: [], stopped: [] };
    const [settings, { session = fresh }] = await Promise.all([
      loadSettings(),
      chrome.storage.session.get<{ session?: Session }>("session"),
    ]);
    await chrome.storage.session.set({ session });
    return new Grants(settings, session);
  }

  get rules(): ReachRules {
    const { reach, allowed, blocked, port } = this.settings;
    this.currentRules ??= {
      reach,
      blocked,
      sharedTabs: new Set(this.shared.keys()),
      stoppedTabs: this.stopped,
      origins: new Set([...allowed, ...[...this.shared.values()].flat()]),
      bridge: { port, hosts: this.bridgeHosts },
    };
    return this.currentRules;
  }

  reaches(tabId: number, places: Places): boolean {
    return !refusal(tabId, places, this.rules);
  }

  check(tabId: number, places: Places): void {
    const refused = refusal(tabId, places, this.rules);
    if (refused) throw refused;
  }

  /** Whether the tab is in reach on some site. */
  covers(tabId: number): boolean {
    return !tabRefusal(tabId, this.rules);
  }

  checkTab(tabId: number): void {
    const refused = tabRefusal(tabId, this.rules);
    if (refused) throw refused;
  }

  checkControl(): void {
    if (this.settings.level === "control") return;
    throw new PillionError(
      "read_only",
      "The user has granted reading only, and this needs control.",
      `${askHint("control")} Text, elements and plain captures need only read.`,
    );
  }

  /** Applies at once, and resolves when it is stored. */
  update(change: Partial<Settings>): Promise<void> {
    this.settings = { ...this.settings, ...change };
    this.announce();
    return saveSettings(this.settings);
  }

  share(tabId: number, origin?: string): Promise<void> {
    this.stopped.delete(tabId);
    this.shared.set(tabId, [...new Set([...(this.shared.get(tabId) ?? []), ...(origin ? [origin] : [])])]);
    return this.saveSession();
  }

  stop(tabId: number): Promise<void> {
    this.stopped.add(tabId);
    this.shared.delete(tabId);
    return this.saveSession();
  }

  async unshare(...tabIds: number[]): Promise<void> {
    if (tabIds.filter((tabId) => this.shared.delete(tabId)).length > 0) await this.saveSession();
  }

  setBridgeHosts(hosts: string[]): void {
    this.bridgeHosts = hosts;
    this.announce();
  }

  private saveSession(): Promise<void> {
    this.announce();
    const session: Session = { browserId: this.browserId, shared: [...this.shared], stopped: [...this.stopped] };
    return chrome.storage.session.set({ session });
  }

  private announce(): void {
    this.currentRules = undefined;
    this.changed.emit();
  }
}
