import { atMost } from "../../../../../api/contract/at-most.ts";
import { waits } from "../../../../../api/contract/limits.ts";
import type { ExchangeSink } from "../../../../background/captures/platform.ts";

/** Notes a page's service worker where it matters: it was bypassed, or it answers from its cache though outdated. */
export class ServiceWorkerNotes {
  /** The page's own request, if a patch made it bypass any service worker. */
  private bypassed: ExchangeSink | undefined;
  /** The first request that the worker answered from its cache. */
  private cached: ExchangeSink | undefined;

  constructor(private readonly tabId: number) {}

  pageAsked(request: ExchangeSink | undefined, bypassed: boolean): void {
    this.bypassed = bypassed ? request : undefined;
    this.cached = undefined;
  }

  answeredFromCache(request: ExchangeSink): void {
    this.cached ??= request;
  }

  /** The debugger's ServiceWorker domain is closed to extensions, so the page is asked. A busy one is not waited for. */
  async check(): Promise<void> {
    const { bypassed, cached, tabId } = this;
    if (!bypassed && !cached) return;
    const asked = chrome.scripting.executeScript({
      target: { tabId },
      injectImmediately: true,
      func: async () => {
        const registration = await navigator.serviceWorker?.getRegistration();
        return { active: !!registration?.active, waiting: !!registration?.waiting };
      },
    });
    const answers = await atMost(waits.consoleFlushMs, asked).catch(() => undefined);
    const { active, waiting } = answers?.[0]?.result ?? {};
    if (active)
      bypassed?.note({ cause: "patched", reason: "the page's service worker was bypassed, as the tab has a patch" });
    if (waiting)
      cached?.note({
        cause: "stale_service_worker",
        reason: "it came from the cache of a service worker, while a newer worker waits",
      });
  }
}
