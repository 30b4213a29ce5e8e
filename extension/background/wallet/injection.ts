import { siteOf } from "../../rules/reach.ts";
import type { Grants } from "../grants/grants.ts";
import { OneAtATime } from "../lifetime/one-at-a-time.ts";
import { countedHooks, type Release } from "../lifetime/signal.ts";
import { framesOf } from "../tabs/frames.ts";
import type { Tabs } from "../tabs/tabs.ts";
import type { PageScript, WalletPlatform } from "./platform.ts";

// The provider first, so that it is listening when the relay has something to tell it.
const scripts: PageScript[] = [
  { file: "wallet-provider.js", world: "MAIN" },
  { file: "wallet-relay.js", world: "ISOLATED" },
];

/** Has the provider start with every page of the origins that agents may control, and puts it in those already open. */
export class Injection {
  private registered = "";
  private unregister: (() => Promise<void>) | undefined;
  private uncount: Release | undefined;
  private readonly queue = new OneAtATime();

  constructor(
    private readonly platform: WalletPlatform,
    private readonly grants: Grants,
    private readonly tabs: Tabs,
  ) {}

  ready(): Promise<void> {
    return this.queue.done;
  }

  update(configured: string[]): Promise<void> {
    if (configured.length === 0 && !this.registered) return this.queue.done;
    const tabIds = [null, ...this.grants.rules.agentGrants.map(({ tabId }) => tabId ?? null)];
    const origins = configured.filter((origin) => tabIds.some((id) => this.grants.levelAt(id, [origin]) === "control"));
    if (origins.join() !== this.registered) {
      this.registered = origins.join();
      this.queue.run(() => this.register(origins)).catch(console.error);
    }
    // Not waited for, since a page behind a dialog takes as long as the user does.
    if (origins.length > 0) void this.queue.done.then(() => this.enterOpenPages(origins));
    return this.queue.done;
  }

  private async register(origins: string[]): Promise<void> {
    await this.unregister?.();
    this.uncount?.();
    this.unregister = this.uncount = undefined;
    if (origins.length === 0) return;
    this.unregister = await this.platform.startWithPages(origins, scripts);
    this.uncount = countedHooks(...scripts.map(() => () => {}));
  }

  private async enterOpenPages(origins: string[]): Promise<void> {
    const enter = async (tabId: number): Promise<void> => {
      const frames = (await framesOf(tabId)).filter(
        ({ url, places }) =>
          origins.includes(siteOf(url)?.origin ?? "") && this.grants.levelAt(tabId, places) === "control",
      );
      const target = { tabId, frameIds: frames.map(({ id }) => id) };
      for (const { file, world } of frames.length > 0 ? scripts : [])
        await chrome.scripting.executeScript({ target, files: [file], world, injectImmediately: true });
    };
    await Promise.allSettled(
      (await this.tabs.all()).filter((tab) => this.tabs.inReach(tab)).map(({ id }) => enter(id)),
    );
  }
}
