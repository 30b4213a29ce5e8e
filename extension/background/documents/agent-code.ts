import { atMost } from "../../../api/contract/at-most.ts";
import { limits } from "../../../api/contract/limits.ts";
import type { AgentCodeGlobals } from "../../content/protocol.ts";
import type { Grants } from "../grants/grants.ts";
import { Call } from "../lifetime/call.ts";
import { Signal } from "../lifetime/signal.ts";
import type { OpenDocument } from "./document-port.ts";

interface Used {
  /** False once the tab shows another document. The tab is remembered, since the back button can restore the first. */
  present: boolean;
  /** The code has been told to end, and none has run since. */
  ended: boolean;
}

/**
 * The tabs in which an agent ran code that may still be there. It outlasts Off, when pillion listens to nothing, so
 * it asks the pages when it is read instead of following their navigations.
 */
export class AgentCode {
  readonly changed = new Signal();
  private readonly docs = new Set<OpenDocument>();

  private constructor(
    grants: Grants,
    private readonly used: Map<number, Used>,
  ) {
    grants.changed.on(() => {
      for (const [tabId, { ended }] of used)
        if (!ended && !(grants.settings.on && grants.mayControl(tabId))) this.endAllIn(tabId);
    });
  }

  /** Load it before `Documents` is made, so that it hears of a Stop while the ports are still open. */
  static async load(grants: Grants): Promise<AgentCode> {
    const { agentCode } = await chrome.storage.session.get<{ agentCode?: [number, Used][] }>("agentCode");
    return new AgentCode(grants, new Map(agentCode));
  }

  /** Called just before code runs in a document. */
  note(doc: OpenDocument): void {
    if (this.docs.has(doc) && this.used.get(doc.tabId)?.ended === false) return;
    this.docs.add(doc);
    doc.gone.catch(() => this.docs.delete(doc));
    this.set(doc.tabId, { present: true, ended: false });
  }

  /** Ends one program at its next `await`, or, with "all", every one and the async functions that they left. */
  end(doc: OpenDocument, which: string): void {
    void Call.inBackground(limits.documentWaitMs, (call) => doc.ask("endCode", { which }, call, true));
  }

  /** Gives what was last known, and emits `changed` if the pages then say otherwise. */
  tabIds(): number[] {
    for (const [tabId, used] of this.used) void this.recheck(tabId, used);
    return [...this.used].filter(([, { present }]) => present).map(([tabId]) => tabId);
  }

  popupRows(titleOf: (tabId: number) => string): { tab: number; title: string }[] {
    return this.tabIds().map((tab) => ({ tab, title: titleOf(tab) }));
  }

  async reload(tabId: number): Promise<void> {
    const used = this.used.get(tabId);
    if (!used) return;
    await chrome.tabs.reload(tabId);
    // Any other page is asked, since it may refuse to be left.
    if ((await chrome.tabs.get(tabId)).url === "about:blank") this.set(tabId, { ...used, present: false });
  }

  private endAllIn(tabId: number): void {
    this.set(tabId, { present: true, ...this.used.get(tabId), ended: true });
    // Only a port reaches about:blank, and only an injection reaches a document whose port has closed.
    for (const doc of this.docs) if (doc.tabId === tabId) this.end(doc, "all");
    inEachFrame(tabId, () => (globalThis as AgentCodeGlobals).pillionEndCode?.("all")).catch(() => {});
  }

  private async recheck(tabId: number, used: Used): Promise<void> {
    const tab = await chrome.tabs.get(tabId).catch(() => undefined);
    if (!tab) return this.set(tabId, undefined);
    if (tab.url === "about:blank") return;
    const asking = tab.discarded ? Promise.resolve([]) : inEachFrame(tabId, () => "pillionEndCode" in globalThis);
    // A page that is too busy to answer stays as it was. One that keeps extensions out cannot hold their code.
    const answers = await atMost(
      limits.documentWaitMs,
      asking.catch(() => []),
    );
    const present = answers?.some((answer) => answer?.result === true) ?? used.present;
    if (present !== used.present && this.used.get(tabId) === used) this.set(tabId, { ...used, present });
  }

  private set(tabId: number, used: Used | undefined): void {
    if (used) this.used.set(tabId, used);
    else this.used.delete(tabId);
    void chrome.storage.session.set({ agentCode: [...this.used] });
    this.changed.emit();
  }
}

const inEachFrame = (tabId: number, func: () => unknown): Promise<{ result?: unknown }[]> =>
  chrome.scripting.executeScript({ target: { tabId, allFrames: true }, func, injectImmediately: true });
