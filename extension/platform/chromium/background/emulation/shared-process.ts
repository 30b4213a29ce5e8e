import { getDomain } from "tldts";
import { countedHooks, listen, type Release } from "../../../../background/lifetime/signal.ts";
import { hostIn } from "../../../../rules/hosts.ts";

type Frame = { tabId: number; frameId: number };

const framesIn = async (tabId = -1) => (await chrome.webNavigation.getAllFrames({ tabId }).catch(() => null)) ?? [];
const siteIn = (url: string): string => getDomain(hostIn(url)) ?? hostIn(url);

/** Knows whether a tab's process also serves another tab. Chromium lets pages of one site share one. */
export class SharedProcess {
  readonly stop: Release;
  /** The frames of other tabs that are on their way to this tab's site, and so may be about to join its process. */
  private readonly arriving = new Map<string, number>();
  private site: string | undefined;

  constructor(
    private readonly tabId: number,
    mayHaveChanged: () => void,
  ) {
    const keyOf = (frame: Frame): string => `${frame.tabId}/${frame.frameId}`;
    const arrived = (frame: Frame): void => {
      this.arriving.delete(keyOf(frame));
      mayHaveChanged();
    };
    this.stop = countedHooks(
      listen(chrome.webNavigation.onBeforeNavigate, (frame) => {
        if (frame.tabId === tabId || siteIn(frame.url) !== this.site) return;
        this.arriving.set(keyOf(frame), frame.tabId);
        mayHaveChanged();
      }),
      listen(chrome.webNavigation.onCommitted, arrived),
      listen(chrome.webNavigation.onErrorOccurred, arrived),
      listen(chrome.tabs.onRemoved, (closed) => {
        for (const [key, id] of this.arriving) if (id === closed) this.arriving.delete(key);
        mayHaveChanged();
      }),
    );
  }

  get isExpectingOthers(): boolean {
    return this.arriving.size > 0;
  }

  async isShared(): Promise<boolean> {
    const top = (await framesIn(this.tabId)).find(({ frameId }) => frameId === 0);
    this.site = top && siteIn(top.url);
    const others = (await chrome.tabs.query({ discarded: false })).filter(({ id }) => id !== this.tabId);
    const frames = await Promise.all(others.map(({ id }) => framesIn(id)));
    return frames.flat().some(({ processId }) => processId === top?.processId);
  }
}
