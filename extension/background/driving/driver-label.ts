import { limits } from "../../../api/contract/limits.ts";
import type { OpenDocument } from "../documents/document-port.ts";
import type { Documents } from "../documents/documents.ts";
import type { Grants } from "../grants/grants.ts";
import { Call } from "../lifetime/call.ts";
import { countedHooks, listen, type Release } from "../lifetime/signal.ts";

interface Driver {
  name: string;
  calls: number;
  /** The document that shows the name. */
  doc?: OpenDocument | undefined;
  timer?: ReturnType<typeof setTimeout>;
}

/** Says in each tab who is driving it, from an agent's first control call there until it has been idle for a while. */
export class DriverLabel {
  private readonly drivers = new Map<number, Driver>();
  private unlisten: Release | undefined;

  constructor(
    private readonly documents: Documents,
    private readonly grants: Grants,
  ) {}

  async mark(tabId: number, call: Call): Promise<void> {
    this.unlisten ??= countedHooks(
      listen(chrome.webNavigation.onDOMContentLoaded, ({ tabId: id, frameId }) => frameId === 0 && this.show(id)),
    );
    const driver = this.drivers.get(tabId) ?? { name: "", calls: 0 };
    this.drivers.set(tabId, driver);
    driver.calls++;
    call.onEnd(() => {
      if (--driver.calls > 0) return;
      clearTimeout(driver.timer);
      driver.timer = setTimeout(
        () => driver.calls === 0 && this.drivers.get(tabId) === driver && this.unmark(tabId),
        limits.drivenMs,
      );
    });
    if (driver.name === call.agent.name && driver.doc?.isAlive) return;
    driver.name = call.agent.name;
    await this.show(tabId);
  }

  release(): void {
    for (const tabId of this.drivers.keys()) this.unmark(tabId);
  }

  private unmark(tabId: number): void {
    const call = new Call(limits.documentWaitMs);
    const asked = this.drivers.get(tabId)?.doc?.ask("label", { name: null }, call, true);
    void Promise.allSettled([asked]).then(() => call.finish());
    this.drivers.delete(tabId);
    if (this.drivers.size > 0) return;
    this.unlisten?.();
    this.unlisten = undefined;
  }

  private async show(tabId: number): Promise<void> {
    const driver = this.drivers.get(tabId);
    if (!driver) return;
    const call = new Call(limits.documentWaitMs);
    await this.documents
      .read({ tabId, frameId: 0 }, call, async (doc) => {
        if (driver.doc !== doc) doc.noticed.on((notice) => "stop" in notice && this.grants.stop(tabId));
        driver.doc = doc;
        await doc.ask("label", { name: driver.name }, call, true);
      })
      .catch(() => {});
    call.finish();
  }
}
