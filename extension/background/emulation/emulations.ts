import { atMost } from "../../../api/contract/at-most.ts";
import { waits } from "../../../api/contract/limits.ts";
import type { Settings } from "../../../api/contract/operations/emulation.ts";
import type { PopupState } from "../../popup/protocol.ts";
import { settingsIn, summaryOf } from "../../rules/emulation.ts";
import type { Grants } from "../grants/grants.ts";
import type { Call } from "../lifetime/call.ts";
import { PerTab } from "../lifetime/held-per-tab.ts";
import { OneAtATime } from "../lifetime/one-at-a-time.ts";
import { countedHooks, listen, type Release, Signal } from "../lifetime/signal.ts";
import type { Link } from "../link/link.ts";
import type { Tabs } from "../tabs/tabs.ts";
import type { EmulationPlatform, Emulator, Refusals } from "./platform.ts";

export interface Emulation {
  settings: Settings;
  /** Each token that has added to it, and where the tab was then. It ends when any of them loses control there. */
  owners: Record<string, string>;
  /** The start of the bridge that it was set under. */
  session: string;
  interrupted?: string | undefined;
}

/** What each tab emulates. It ends as a patch does. */
export class Emulations {
  readonly changed = new Signal();
  private readonly wanted = new Map<number, Emulation>();
  private readonly emulators: PerTab<Emulator> = new PerTab(() => this.followNavigation());
  private readonly queues = new Map<number, OneAtATime>();
  private session = "";

  constructor(
    private readonly platform: EmulationPlatform,
    private readonly grants: Grants,
    private readonly tabs: Tabs,
    link: Link,
  ) {
    link.goodbye.on(() => void this.end(() => true));
    link.welcomed.on(({ session }) => {
      this.session = session;
      void this.end((_, emulation) => emulation.session !== session);
    });
    link.goodTokens.on((ids) => void this.end((_, { owners }) => Object.keys(owners).some((id) => !ids.includes(id))));
    tabs.closed.on((closed) => void this.end((tabId) => tabId === closed).then(() => this.queues.delete(closed)));
    grants.changed.on(() => {
      void this.end((tabId, emulation) => !grants.settings.on || !this.isAllowed(tabId, emulation));
      for (const tabId of this.wanted.keys()) this.refresh(tabId);
    });
  }

  /** Takes over what was emulated before the browser restarted the background. */
  async resume(): Promise<void> {
    const { emulations = [] } = await chrome.storage.session.get<{ emulations?: [number, Emulation][] }>("emulations");
    for (const [tabId, emulation] of emulations) {
      if (!(await this.tabs.find(tabId))) continue;
      this.wanted.set(tabId, { ...emulation, interrupted: "It was interrupted when the browser restarted pillion." });
      this.refresh(tabId);
    }
  }

  of(tabId: number): Emulation | undefined {
    return this.wanted.get(tabId);
  }

  /** What a diagnosis says of the tab. */
  noteOn(tabId: number): string | undefined {
    const { settings, interrupted = "" } = this.wanted.get(tabId) ?? {};
    return settings && `The tab is emulated (${summaryOf(settings)}), which may be the cause. ${interrupted}`.trim();
  }

  popupRows(titleOf: (tabId: number) => string): PopupState["emulations"] {
    return Array.from(this.wanted, ([tab, { settings }]) => ({ tab, title: titleOf(tab), what: summaryOf(settings) }));
  }

  /** Makes these the settings of the call's tab. Gives those that it cannot have just now. */
  async set(settings: Settings, pageUrl: string, call: Call): Promise<Refusals> {
    call.signal.throwIfAborted();
    const owners = { ...this.wanted.get(call.tabId)?.owners, [call.agent.id]: pageUrl };
    const emulation = { settings, owners, session: this.session };
    this.keep(call.tabId, settingsIn(settings).length > 0 ? emulation : undefined);
    return call.within(this.sync(call.tabId, call));
  }

  /** Undoes a call that failed, unless the emulation has ended meanwhile. */
  restore(tabId: number, earlier: Emulation | undefined): void {
    if (!this.wanted.has(tabId)) return;
    this.keep(tabId, earlier);
    this.refresh(tabId);
  }

  async end(which: (tabId: number, emulation: Emulation) => boolean): Promise<void> {
    const ended = [...this.wanted].filter((entry) => which(...entry));
    for (const [tabId] of ended) this.keep(tabId, undefined);
    await Promise.allSettled(ended.map(([tabId]) => this.sync(tabId)));
  }

  private isAllowed(tabId: number, { owners }: Emulation, url?: string): boolean {
    return Object.entries(owners).every(([id, setAt]) => this.grants.levelAt(tabId, [url ?? setAt], id) === "control");
  }

  private settingsAt(tabId: number, url: string): Settings {
    const emulation = this.wanted.get(tabId);
    return emulation && this.isAllowed(tabId, emulation, url) ? emulation.settings : {};
  }

  private keep(tabId: number, emulation: Emulation | undefined): void {
    if (emulation) this.wanted.set(tabId, emulation);
    else this.wanted.delete(tabId);
    void chrome.storage.session.set({ emulations: [...this.wanted] });
    this.changed.emit();
  }

  private interrupt(tabId: number, interrupted: string): void {
    const emulation = this.wanted.get(tabId);
    if (emulation && emulation.interrupted !== interrupted) this.keep(tabId, { ...emulation, interrupted });
  }

  private followNavigation(): Release {
    const moved = ({ tabId, frameId }: { tabId: number; frameId: number }): void => {
      if (frameId === 0 && this.wanted.has(tabId)) this.refresh(tabId);
    };
    return countedHooks(
      listen(chrome.webNavigation.onCommitted, moved),
      // An error page commits nothing, and the user must not be left offline on another site.
      listen(chrome.tabs.onUpdated, (tabId, { url }) => url && moved({ tabId, frameId: 0 })),
    );
  }

  private refresh(tabId: number): void {
    this.sync(tabId).catch(() => this.interrupt(tabId, "It could not be applied again."));
  }

  /** Brings the platform in line with a tab's emulation, one change at a time. */
  private sync(tabId: number, call?: Call): Promise<Refusals> {
    const step = async (): Promise<Refusals> => {
      let emulator = this.emulators.get(tabId);
      if (!this.wanted.has(tabId)) {
        if (!emulator) return {};
        this.emulators.delete(tabId);
        // A page that shows a dialog does not answer.
        await atMost(waits.silentFrameMs, emulator.apply({})).finally(emulator.stop);
        return {};
      }
      if (!emulator) {
        const settingsAt = (url: string): Settings => this.settingsAt(tabId, url);
        const interrupted = (why: string): void => this.interrupt(tabId, why);
        const started = await this.platform.startEmulator(tabId, { settingsAt, interrupted }, call);
        emulator = this.emulators.obtain(tabId, () => started);
      }
      const tab = await this.tabs.find(tabId);
      return emulator.apply(tab ? this.settingsAt(tabId, tab.url) : {});
    };
    const queue = this.queues.get(tabId) ?? new OneAtATime();
    this.queues.set(tabId, queue);
    return queue.run(step);
  }
}
