import { atMost } from "../../../api/contract/at-most.ts";
import { messageOf, PillionError } from "../../../api/contract/errors.ts";
import { limits, waits } from "../../../api/contract/limits.ts";
import { noSuchTab } from "../../../api/contract/tab-id.ts";
import type { ContentCalls } from "../../content/protocol.ts";
import type { Grants } from "../grants/grants.ts";
import { Call } from "../lifetime/call.ts";
import { Signal } from "../lifetime/signal.ts";
import type { Link } from "../link/link.ts";
import type { Dialogs } from "../tabs/dialogs.ts";
import { framesOf, placesOf } from "../tabs/frames.ts";
import { navigationSettled } from "../tabs/page-load.ts";
import { restricted, type Tabs } from "../tabs/tabs.ts";
import { DocumentGone, NotStarted, OpenDocument } from "./document-port.ts";
import type { DocumentsPlatform } from "./platform.ts";
import type { RefNumbers } from "./ref-numbers.ts";

const keyOf = (tabId: number, frameId: number): string => `${tabId}/${frameId}`;
const attachTries = 3;

export interface Address {
  tabId: number;
  frameId: number;
}

/** The address of a tab's top document. */
export const topOf = (tabId: number): Address => ({ tabId, frameId: 0 });

/** What work across a tab's frames needs. */
export interface DocumentParts {
  grants: Grants;
  tabs: Tabs;
  documents: Documents;
}

/** The documents in use. Every operation on a page goes through here, and so through the check on its reach. */
export class Documents {
  readonly opened = new Signal<[OpenDocument]>();
  private readonly docs = new Map<string, OpenDocument>();
  private readonly attaching = new Map<string, Promise<void>>();
  private readonly arrived = new Signal<[key: string]>();

  constructor(
    private readonly grants: Grants,
    private readonly tabs: Tabs,
    readonly dialogs: Dialogs,
    private readonly platform: DocumentsPlatform,
    private readonly refs: RefNumbers,
    link: Link,
  ) {
    link.dropped.on(() => this.drop(() => true));
    grants.changed.on(() => this.drop((doc) => !grants.reaches(doc.tabId, doc.places)));
    tabs.closed.on((tabId) => this.drop((doc) => doc.tabId === tabId));
  }

  /** Takes the port of a content script that has just been injected. */
  async accept(port: chrome.runtime.Port): Promise<void> {
    const { sender } = port;
    const key = keyOf(sender?.tab?.id ?? -1, sender?.frameId ?? -1);
    if (!sender?.tab?.id || sender.frameId === undefined || !this.attaching.has(key)) return port.disconnect();
    const doc = new OpenDocument(port, this.refs, sender.tab.id, sender.frameId);
    const places = await placesOf(sender);
    if (places && doc.isAlive) {
      doc.places = places;
      this.keep(doc);
    } else doc.close();
    this.arrived.emit(key);
  }

  /** Runs something that changes nothing, again in the next document if this one goes away. */
  read<T>(address: Address, call: Call, work: (doc: OpenDocument) => Promise<T>): Promise<T> {
    return this.dialogs.unlessOpen(address.tabId, () => this.use(address, call, work, true));
  }

  /** Asks a document one question that changes nothing. */
  ask<Name extends keyof ContentCalls>(
    address: Address,
    name: Name,
    input: ContentCalls[Name][0],
    call: Call,
  ): Promise<ContentCalls[Name][1]> {
    return this.read(address, call, (doc) => doc.ask(name, input, call));
  }

  /** Runs something at most once. */
  act<T>(address: Address, call: Call, work: (doc: OpenDocument) => Promise<T>): Promise<T> {
    return this.dialogs.unlessOpen(address.tabId, () => this.use(address, call, work, false));
  }

  /** Where a tab is, if its top document is in use, and so in reach. */
  lastPlaceOf(tabId: number): string | undefined {
    return this.docs.get(keyOf(tabId, 0))?.places[0];
  }

  /** Whether a tab's top document, at its last answer, was hidden and had never drawn. */
  isUndrawn(tabId: number): true | undefined {
    return this.docs.get(keyOf(tabId, 0))?.undrawn || undefined;
  }

  openIn(tabId: number): OpenDocument[] {
    return [...this.docs.values()].filter((doc) => doc.tabId === tabId);
  }

  /** Waits, for at most `ms`, until each of a tab's documents in use has said all that it had to say, or has gone. */
  hearFrom(tabId: number, ms: number): Promise<void> {
    return Call.inBackground(ms, async (call) => {
      const entering = [...this.attaching].filter(([key]) => key.startsWith(`${tabId}/`));
      await Promise.allSettled(entering.map(([, attached]) => attached));
      await Promise.allSettled(this.openIn(tabId).map((doc) => doc.ask("settle", {}, call, true)));
    });
  }

  private drop(which: (doc: OpenDocument) => boolean): void {
    for (const doc of this.docs.values()) if (which(doc)) doc.close();
  }

  private keep(doc: OpenDocument): void {
    const key = keyOf(doc.tabId, doc.frameId);
    doc.gone.catch(() => this.docs.get(key) === doc && this.docs.delete(key));
    doc.noticed.on((notice) => "dialog" in notice && this.dialogs.wasAnswered(doc.tabId, notice.dialog));
    this.docs.get(key)?.close();
    this.docs.set(key, doc);
    this.opened.emit(doc);
  }

  private async use<T>(
    address: Address,
    call: Call,
    work: (doc: OpenDocument) => Promise<T>,
    repeatable: boolean,
  ): Promise<T> {
    const { tabId } = address;
    for (;;) {
      const doc = await this.open(address, call);
      try {
        const result = await work(doc);
        this.grants.check(tabId, doc.places, call.agent.id);
        return result;
      } catch (error) {
        if (error instanceof NotStarted) {
          await navigationSettled(tabId, doc.gone, call, patience(call));
        } else if (error instanceof DocumentGone) {
          if (!(await this.tabs.find(tabId))) throw noSuchTab(this.tabs.idOf(tabId));
          this.grants.check(tabId, doc.places, call.agent.id);
          if (!repeatable) throw navigated();
        } else throw error;
      }
    }
  }

  private async open(address: Address, call: Call): Promise<OpenDocument> {
    const key = keyOf(address.tabId, address.frameId);
    for (;;) {
      call.signal.throwIfAborted();
      const doc = this.docs.get(key);
      if (!doc?.isAlive) {
        if (!this.attaching.has(key))
          this.attaching.set(
            key,
            this.attach(address, call).finally(() => this.attaching.delete(key)),
          );
        await call.within(this.attaching.get(key) as Promise<void>);
        continue;
      }
      const wait = Math.min(patience(call), doc.attachedAt + limits.documentWaitMs - Date.now());
      if (doc.loading && wait > 0) await call.atMost(wait, Promise.race([doc.parsed, doc.gone.catch(() => {})]));
      if (!doc.isAlive) continue;
      this.grants.admit(call, doc.tabId, doc.places);
      return doc;
    }
  }

  /** Injects the content script, and waits for its port. If the page moves on meanwhile, `open` tries again. */
  private async attach({ tabId, frameId }: Address, call: Call, tries = attachTries): Promise<void> {
    const key = keyOf(tabId, frameId);
    const tab = await this.tabs.page(tabId);
    if (frameId !== 0) {
      const frame = (await framesOf(tabId)).find(({ id }) => id === frameId);
      if (!frame)
        throw new PillionError("not_found", `That tab has no frame ${frameId}.`, "List its frames for current ids.");
      this.grants.check(tabId, frame.places);
    }
    const { promise: connected, resolve } = Promise.withResolvers<void>();
    const release = this.arrived.on((arrival) => arrival === key && resolve());

    try {
      const target = { tabId, frameIds: [frameId] };
      const [result] = await chrome.scripting.executeScript({ target, files: ["content.js"], injectImmediately: true });
      if (result && "error" in result)
        throw new PillionError(
          "internal",
          `The content script failed: ${messageOf(result.error)}`,
          "This is a fault in pillion. Please report it.",
        );
      // A tab that has crashed in Firefox runs nothing, and gives no error.
      if (!result) throw new Error("Nothing ran.");
      await atMost(waits.contentConnectMs, connected);
    } catch (error) {
      const now = await this.tabs.page(tabId);
      const moving =
        now.url !== tab.url || now.status !== tab.status || /unloaded|was removed|destroyed/.test(messageOf(error));
      if (moving) return;
      if (error instanceof PillionError) throw error;
      // A page that gives way to the next fails just as a restricted one does, but not again and again.
      if (tries > 1) return await this.attach({ tabId, frameId }, call, tries - 1);
      if (frameId === 0 && now.url === "about:blank" && this.platform.enterBlankPage) {
        return await this.platform.enterBlankPage(
          tabId,
          (port) => this.keep(new OpenDocument(port, this.refs, tabId, 0, [now.url])),
          call,
        );
      }
      throw restricted(
        `The browser keeps extensions out of this ${frameId ? "frame" : "page"}. ` +
          "It may be an error page, a crashed tab, a PDF or JSON viewer, or the browser's own add-on store.",
      );
    } finally {
      release();
    }
  }
}

/** How long to wait for a page that is on its way, leaving time to work on what is there. */
export const patience = (call: Call): number => Math.min(limits.documentWaitMs, call.remainingMs / 2);

export function navigated(): PillionError {
  return new PillionError(
    "navigated",
    "The page navigated, reloaded or crashed before it answered.",
    "The call may have taken effect. Read the tab before you repeat it.",
  );
}
