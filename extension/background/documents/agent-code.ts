import { atMost } from "../../../api/contract/at-most.ts";
import { limits } from "../../../api/contract/limits.ts";
import type { AgentCodeGlobals } from "../../content/protocol.ts";
import { siteOf } from "../../rules/reach.ts";
import type { Grants } from "../grants/grants.ts";
import { Call } from "../lifetime/call.ts";
import { Signal } from "../lifetime/signal.ts";
import type { OpenDocument } from "./document-port.ts";

/** The code that one agent has run on one site. It ends together. */
interface Group {
  id: string;
  agentId: string;
  origins: string[];
}

interface Used {
  /** False once the tab shows another document. The tab is remembered, since the back button can restore the first. */
  present: boolean;
  /** Those that have not been told to end. */
  groups: Group[];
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
    grants.changed.on(() =>
      this.endGroups(
        ({ agentId, origins }, tabId) => !grants.settings.on || grants.levelAt(tabId, origins, agentId) !== "control",
      ),
    );
    grants.tokensKept.on((ids) => this.endGroups(({ agentId }) => !ids.includes(agentId)));
  }

  /** Load it before `Documents` is made, so that it hears of a Stop while the ports are still open. */
  static async load(grants: Grants): Promise<AgentCode> {
    const { agentCode } = await chrome.storage.session.get<{ agentCode?: [number, Used][] }>("agentCode");
    return new AgentCode(grants, new Map(agentCode));
  }

  /** Called just before an agent's code runs in a document. Gives the id for its program. */
  note(doc: OpenDocument, agentId: string): string {
    const origins = doc.places.map((url) => siteOf(url)?.origin ?? url);
    const groups = this.used.get(doc.tabId)?.groups ?? [];
    const known = groups.find((each) => each.agentId === agentId && String(each.origins) === String(origins));
    const group = known ?? { id: crypto.randomUUID(), agentId, origins };
    if (!known || !this.docs.has(doc))
      this.set(doc.tabId, { present: true, groups: known ? groups : [...groups, group] });
    if (!this.docs.has(doc)) doc.gone.catch(() => this.docs.delete(doc));
    this.docs.add(doc);
    return `${group.id}:${crypto.randomUUID()}`;
  }

  /** Ends one program at its next `await`, or a whole group and the async functions that they left. */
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

  private endGroups(which: (group: Group, tabId: number) => boolean): void {
    for (const [tabId, used] of this.used) {
      const ended = used.groups.filter((group) => which(group, tabId));
      if (ended.length > 0) this.set(tabId, { ...used, groups: used.groups.filter((each) => !ended.includes(each)) });
      for (const { id } of ended) this.endGroup(tabId, id);
    }
  }

  private endGroup(tabId: number, id: string): void {
    // Only a port reaches about:blank, and only an injection reaches a document whose port has closed.
    for (const doc of this.docs) if (doc.tabId === tabId) this.end(doc, id);
    inEachFrame(tabId, (which) => (globalThis as AgentCodeGlobals).pillionEndCode?.(which), id).catch(() => {});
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

const inEachFrame = (tabId: number, func: (value: string) => unknown, value = ""): Promise<{ result?: unknown }[]> =>
  chrome.scripting.executeScript({ target: { tabId, allFrames: true }, func, args: [value], injectImmediately: true });
