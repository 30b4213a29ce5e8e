import { limits, waits } from "../../../../api/contract/limits.ts";
import type { Grants } from "../../../background/grants/grants.ts";
import type { Call } from "../../../background/lifetime/call.ts";
import { countedHooks, listen, type Release } from "../../../background/lifetime/signal.ts";
import { framesOf } from "../../../background/tabs/frames.ts";
import { firefox } from "./api.ts";
import { listenersInPlace } from "./network/event-barrier.ts";
import { startWithPages } from "./page-scripts.ts";

const scripts = [
  { file: "drawing-hook.js", world: "MAIN" },
  { file: "drawing-relay.js", world: "ISOLATED" },
] as const;

/** Starts the hook with the pages of a URL's origin, ahead of their own scripts. Gives the way to stop that. */
const hookPagesOf = (url: string): Promise<() => Promise<void>> =>
  startWithPages([new URL(url).origin], [...scripts]).catch(() => async () => {});

const drawingTabs = new Set<number | undefined>();

/** The hook also starts in other tabs of the same origin. Closing its port has it remove itself. */
const turnAwayOthers = (): Release =>
  listen(chrome.runtime.onConnect, (port) => {
    if (port.name === "drawing" && !drawingTabs.has(port.sender?.tab?.id)) port.disconnect();
  });

export async function expectTab(url: string, call: Call): Promise<void> {
  if (!url.startsWith("http")) return;
  const unlisten = turnAwayOthers();
  const unhook = await hookPagesOf(url);
  call.onEnd(() => void unhook().finally(unlisten));
}

/** Gives a tab's pages the drawing hook, and a clock for it. A window of its own would take the user's keyboard. */
export async function keepDrawing(tabId: number, grants: Grants): Promise<Release> {
  const ports = new Map<number, chrome.runtime.Port>();
  const origins = new Map<string, ReturnType<typeof hookPagesOf>>();
  let released = false;
  drawingTabs.add(tabId);
  const stopTurningAway = turnAwayOthers();
  const inject = async (only?: number): Promise<void> => {
    const frames = (await framesOf(tabId)).filter(
      ({ id, places }) => (only ?? id) === id && !ports.has(id) && grants.reaches(tabId, places),
    );
    await Promise.allSettled(
      frames.map(async ({ id }) => {
        const target = { tabId, frameIds: [id] };
        for (const { file, world } of scripts)
          await chrome.scripting.executeScript({ target, files: [file], world, injectImmediately: true });
      }),
    );
  };
  const accept = (port: chrome.runtime.Port): void => {
    const { tab, frameId = 0 } = port.sender ?? {};
    if (port.name !== "drawing" || tab?.id !== tabId) return;
    ports.get(frameId)?.disconnect();
    ports.set(frameId, port);
    port.onDisconnect.addListener(() => ports.get(frameId) === port && ports.delete(frameId));
    serveClock(port, () => !released && ports.get(frameId) === port);
  };
  // A tab that Firefox keeps warm runs its observers, CSS animations and scroll events, which no hook could.
  const warm = (): void => void firefox.tabs.warmup(tabId).catch(() => {});
  const warming = setInterval(warm, waits.warmTabMs);
  warm();
  const unlisten = countedHooks(
    listen(chrome.runtime.onConnect, accept),
    listen(
      firefox.webRequest.onBeforeRequest,
      async (request) => {
        const { url, frameAncestors = [] } = request as { url: string; frameAncestors?: { url: string }[] };
        const { origin } = new URL(url);
        const places = [...frameAncestors.map((above) => above.url).reverse(), url];
        if (!released && !origins.has(origin) && grants.reaches(tabId, places)) origins.set(origin, hookPagesOf(url));
        await origins.get(origin);
        return {};
      },
      { urls: ["http://*/*", "https://*/*"], types: ["main_frame", "sub_frame"], tabId },
      ["blocking"],
    ),
    // A page from the back-forward cache or a service worker comes with no request.
    ...[chrome.webNavigation.onCommitted, chrome.webNavigation.onDOMContentLoaded].map((event) =>
      listen(event, (frame) => void (frame.tabId === tabId && inject(frame.frameId))),
    ),
  );
  await Promise.all([inject(), listenersInPlace()]);
  return () => {
    released = true;
    clearInterval(warming);
    unlisten();
    for (const port of ports.values()) port.disconnect();
    drawingTabs.delete(tabId);
    void Promise.allSettled([...origins.values()].map(async (unhook) => (await unhook)())).then(stopTurningAway);
  };
}

/** Wakes a page's hook now, and then whenever it asks. */
function serveClock(port: chrome.runtime.Port, isOpen: () => boolean): void {
  let alarm: ReturnType<typeof setTimeout> | undefined;
  const wake = (): void => void (isOpen() && port.postMessage("wake"));
  port.onMessage.addListener((ms: number) => {
    clearTimeout(alarm);
    alarm = setTimeout(wake, Math.min(ms, limits.drivenMs));
  });
  wake();
}
