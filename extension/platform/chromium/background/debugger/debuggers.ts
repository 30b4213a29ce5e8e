import type { Grants } from "../../../../background/grants/grants.ts";
import type { Call } from "../../../../background/lifetime/call.ts";
import { listen, type Release, releaseAll } from "../../../../background/lifetime/signal.ts";
import type { Dialogs } from "../../../../background/tabs/dialogs.ts";
import { reportDialogs } from "../dialogs.ts";
import { Attachment } from "./attachment.ts";

/** The tabs that have the debugger, and so show the browser's banner. */
export class Debuggers {
  private readonly tabs = new Map<number, Attachment>();
  private unlisten: Release | undefined;
  private readonly leftoversDetached = detachLeftovers();

  constructor(
    private readonly grants: Grants,
    private readonly dialogs: Dialogs,
  ) {
    grants.changed.on(() => {
      for (const [tabId, attachment] of this.tabs) if (!grants.covers(tabId)) attachment.withdraw();
    });
  }

  /** The tab's debugger, held until the call ends. */
  async use(tabId: number, call: Call): Promise<Attachment> {
    await this.leftoversDetached;
    call.signal.throwIfAborted();
    this.grants.checkTab(tabId);
    const attachment = this.tabs.get(tabId) ?? this.create(tabId);
    call.onEnd(attachment.hold());
    await call.within(attachment.ready());
    return attachment;
  }

  release(): void {
    for (const attachment of this.tabs.values()) attachment.end();
  }

  private create(tabId: number): Attachment {
    this.unlisten ??= releaseAll(
      listen(chrome.debugger.onEvent, (source, method, params) =>
        this.tabs.get(source.tabId ?? -1)?.hear(source.sessionId, method, params),
      ),
      listen(chrome.debugger.onDetach, ({ tabId: id = -1 }, reason) => {
        if (reason === "canceled_by_user") void this.grants.stop(id);
        else this.tabs.get(id)?.lose();
      }),
      listen(chrome.tabs.onRemoved, (id) => this.tabs.get(id)?.end()),
    );
    const attachment = new Attachment(
      tabId,
      () => this.grants.covers(tabId),
      () => {
        this.tabs.delete(tabId);
        if (this.tabs.size > 0) return;
        this.unlisten?.();
        this.unlisten = undefined;
      },
    );
    reportDialogs(attachment, this.dialogs);
    this.tabs.set(tabId, attachment);
    return attachment;
  }
}

/** A service worker that was ended leaves its debuggers attached. Only this extension's own can be detached. */
async function detachLeftovers(): Promise<void> {
  const targets = await chrome.debugger.getTargets();
  await Promise.allSettled(
    targets.map(({ attached, tabId }) => attached && tabId && chrome.debugger.detach({ tabId })),
  );
}
