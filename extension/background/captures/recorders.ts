import type { CaptureOrder } from "../../../api/contract/link/calls.ts";
import type { StopReason } from "../../../api/contract/operations/captures.ts";
import type { PopupState } from "../../popup/protocol.ts";
import type { Documents } from "../documents/documents.ts";
import type { Grants } from "../grants/grants.ts";
import { blockedRequest } from "../guard/blocked-request.ts";
import type { GuardedTabs } from "../guard/guarded-tabs.ts";
import type { Call } from "../lifetime/call.ts";
import { Signal } from "../lifetime/signal.ts";
import type { Link } from "../link/link.ts";
import type { Patches } from "../patches/patches.ts";
import type { Secrets } from "../secrets/secrets.ts";
import type { Tab, Tabs } from "../tabs/tabs.ts";
import type { CapturesPlatform } from "./platform.ts";
import { Recorder } from "./recorder.ts";

export class Recorders {
  readonly changed = new Signal();
  private readonly running = new Map<string, Recorder>();

  constructor(
    private readonly platform: CapturesPlatform,
    private readonly grants: Grants,
    tabs: Tabs,
    private readonly documents: Documents,
    private readonly secrets: Secrets,
    patches: Patches,
    guard: GuardedTabs,
    private readonly link: Link,
  ) {
    link.dropped.on(() => this.stopAll("browser_disconnected"));
    patches.applied.on((patch, request) => {
      for (const recorder of this.all()) if (recorder.tabId === patch.tabId) recorder.modified(patch, request);
    });
    guard.refused.on((tabId, request) => {
      const { url, error, cause } = blockedRequest;
      const time = Date.now();
      for (const recorder of this.all().filter((each) => each.tabId === tabId))
        recorder.request({ ...request, time, url, places: [recorder.url] })?.failed(time, error, cause);
    });
    tabs.closed.on((tabId) => this.stopAll("tab_closed", tabId));
  }

  all(): Recorder[] {
    return [...this.running.values()];
  }

  popupRows(titleOf: (tabId: number) => string): PopupState["captures"] {
    return this.all()
      .filter((recorder) => !recorder.isUsers)
      .map(({ order, tabId, paused }) => ({
        id: order.capture,
        title: titleOf(tabId),
        paused,
        secrets: order.secrets,
      }));
  }

  /** The popup's own recording of a bug. */
  ofUser(): Recorder | undefined {
    return this.all().find(({ isUsers }) => isUsers);
  }

  find(capture: string): Recorder | undefined {
    return this.running.get(capture);
  }

  async start(order: CaptureOrder, tab: Tab, call: Call): Promise<void> {
    call.signal.throwIfAborted();
    const recorder = new Recorder(order, tab, this.grants, this.documents, this.secrets, this.link, () => {
      this.running.delete(order.capture);
      this.changed.emit();
    });
    this.running.set(order.capture, recorder);
    const starting = recorder.start(this.platform, call);
    this.changed.emit();
    try {
      await call.within(starting);
    } catch (error) {
      void recorder.stop("interrupted");
      throw error;
    }
  }

  stopAll(reason: StopReason, tabId?: number): void {
    for (const recorder of this.all()) if (tabId === undefined || recorder.tabId === tabId) void recorder.stop(reason);
  }
}
