import { PillionError } from "../../../api/contract/errors.ts";
import { waits } from "../../../api/contract/limits.ts";
import { isAbort, navigationErrorName } from "../../rules/navigation-errors.ts";
import type { Call } from "../lifetime/call.ts";
import { listen, releaseAll } from "../lifetime/signal.ts";

const isLoading = (tabId: number): Promise<boolean> =>
  chrome.tabs.get(tabId).then(
    ({ status }) => status === "loading",
    () => false,
  );

/** Waits, for at most `ms`, until a navigation has replaced the document or has come to nothing. */
export async function navigationSettled(tabId: number, gone: Promise<never>, call: Call, ms: number): Promise<void> {
  const { promise: settled, resolve } = Promise.withResolvers<void>();
  const begun = Promise.withResolvers<true>();
  const release = listen(chrome.tabs.onUpdated, (id, { status }) => {
    if (id === tabId && status === "loading") begun.resolve(true);
    if (id === tabId && status === "complete") resolve();
  });
  gone.catch(() => resolve());
  try {
    // The page knows of its navigation a moment before the browser does.
    const underWay =
      (await isLoading(tabId)) || (await call.atMost(waits.navigationKnownMs, Promise.race([begun.promise, settled])));
    if (underWay) await call.atMost(ms, settled);
  } finally {
    release();
  }
}

type Progress = {
  tabId: number;
  step: "started" | "moved" | "committed" | "loaded" | "idle" | "closed" | "failed";
  error?: string;
};

interface LoadOptions {
  /** Wait only for the HTML. */
  early?: boolean;
  /** The page that is wanted is about:blank. */
  blank?: boolean;
  /** There may be nowhere to go, as at the start of a tab's history. */
  mayNotStart?: boolean;
}

/**
 * Starts a navigation and waits for the load event of the page that it ends on, through any redirects.
 * `begin` gives the tab, which for a new one is not known until it has begun.
 */
export async function loadPage(
  call: Call,
  begin: () => Promise<number>,
  { early, blank, mayNotStart }: LoadOptions = {},
): Promise<void> {
  const queue: Progress[] = [];
  let wake = (): void => {};
  const report = (progress: Progress): void => {
    queue.push(progress);
    wake();
  };
  const onTop =
    (step: Progress["step"]) =>
    ({ tabId, frameId, url, error }: { tabId: number; frameId: number; url: string; error?: string }): void => {
      // A new tab loads a blank page first.
      if (frameId === 0 && (blank || mayNotStart || url !== "about:blank")) report({ tabId, step, error });
    };
  const { webNavigation, tabs } = chrome;
  const release = releaseAll(
    listen(webNavigation.onBeforeNavigate, onTop("started")),
    listen(webNavigation.onCommitted, onTop("committed")),
    listen(webNavigation.onDOMContentLoaded, onTop(early ? "loaded" : "committed")),
    listen(webNavigation.onReferenceFragmentUpdated, onTop("moved")),
    listen(webNavigation.onHistoryStateUpdated, onTop("moved")),
    listen(webNavigation.onCompleted, onTop("loaded")),
    listen(webNavigation.onErrorOccurred, onTop("failed")),
    listen(tabs.onUpdated, (tabId, { status }) => status === "complete" && report({ tabId, step: "idle" })),
    listen(tabs.onRemoved, (tabId) => report({ tabId, step: "closed" })),
  );
  try {
    const tabId = await begin();
    let started = false;
    let committed = false;
    let aborted = false;
    for (;;) {
      const next = queue.shift();
      const patience =
        mayNotStart && !started && !committed ? waits.historyStartMs : call.remainingMs + waits.pastDeadlineMs;
      if (
        !next &&
        !(await call.atMost(patience, new Promise<true>((resolve) => (wake = () => resolve(true))))) &&
        !(await isLoading(tabId))
      ) {
        throw new PillionError("navigation_failed", "The tab's history has no page that way.", "Navigate to a URL.");
      }
      if (next?.tabId !== tabId) continue;
      const error = next.error && navigationErrorName(next.error);
      if (next.step === "closed") throw navigationFailed("the tab closed, as it does when the URL is a download");
      if (next.step === "committed") committed = true;
      // A page from the back-forward cache has no load event, and a move within a page has no commit.
      if (committed && (next.step === "loaded" || (next.step === "idle" && mayNotStart))) return;
      if (next.step === "moved" && !committed && !(started && (await isLoading(tabId)))) return;
      if (error && !isAbort(error)) throw navigationFailed(error);
      // An abort is either one navigation giving way to the next, or the end of it.
      started ||= next.step === "started";
      aborted ||= error !== undefined || (next.step === "idle" && started && !committed);
      if (!aborted || (await isLoading(tabId)) || queue.some((later) => later.tabId === tabId)) continue;
      if (committed) return;
      // Firefox is also idle for a moment while it moves the tab to another process.
      if (await call.atMost(waits.processMoveMs, new Promise<true>((resolve) => (wake = () => resolve(true))))) {
        aborted = queue.every((later) => later.tabId !== tabId);
        if (aborted) queue.push({ tabId, step: "idle" });
        continue;
      }
      if (await isLoading(tabId)) continue;
      throw navigationFailed("it gave no page, as with a download or an empty response");
    }
  } finally {
    release();
  }
}

function navigationFailed(why: string): PillionError {
  return new PillionError(
    "navigation_failed",
    `The page did not load: ${why}.`,
    "Check the URL, and that its server is up.",
  );
}
