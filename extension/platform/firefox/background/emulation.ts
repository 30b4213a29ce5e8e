import { atMost, pause } from "../../../../api/contract/at-most.ts";
import { networks } from "../../../../api/contract/devices.ts";
import { waits } from "../../../../api/contract/limits.ts";
import type { Setting, Settings } from "../../../../api/contract/operations/emulation.ts";
import { setHook } from "../../../background/emulation/in-page.ts";
import type { EmulatedTab, Emulator, Refusals } from "../../../background/emulation/platform.ts";
import { OneAtATime } from "../../../background/lifetime/one-at-a-time.ts";
import { countedHooks, listen, Signal } from "../../../background/lifetime/signal.ts";
import type { Hooked } from "../../../page/emulation-hook.ts";
import { positionOf } from "../../../rules/emulation.ts";
import { firefox } from "./api.ts";
import { listenersInPlace } from "./network/event-barrier.ts";
import { type RequestDetails, seenRequest } from "./network/request-details.ts";

const noViewport = {
  reason: "Firefox lets no extension size or zoom one tab alone.",
  instead: "Ask the user to turn on Responsive Design Mode (Ctrl+Shift+M), or use Chromium.",
};

export const cannotEmulate: Refusals = {
  device: noViewport,
  size: noViewport,
  colorScheme: {
    reason: "Firefox lets an extension change it only for every tab at once.",
    instead: "Ask the user to press the sun or moon button in the Inspector, or use Chromium.",
  },
  cpuSlowdown: { reason: "Firefox cannot slow a page's scripts.", instead: "Use Chromium." },
  timezone: {
    reason: "Firefox has one time zone for all its tabs.",
    instead: "Launch a Firefox with TZ set in the environment, or use Chromium.",
  },
};

export function emulationGap(setting: Setting, { network }: Settings): string | undefined {
  if (setting === "locale") return "Frames and workers get only the Accept-Language header.";
  if (setting === "position") return "Not in frames.";
  if (network === "offline")
    return "Open sockets stay open, and frames and workers still read navigator.onLine as true.";
  return "Only the delay: Firefox cannot limit the bandwidth.";
}

const hookFor = (settings: Settings): Hooked | undefined => {
  const hooked = { position: positionOf(settings), locale: settings.locale, offline: settings.network === "offline" };
  return Object.values(hooked).some(Boolean) ? hooked : undefined;
};

/** Emulates with webRequest, and with a hook in the top page. `wentOffline` hears of each request that it cancels. */
export function startEmulator(tabId: number, tab: EmulatedTab, wentOffline: (requestId: string) => void): Emulator {
  const hookSet = new Signal();
  let isHooked = false;
  const settingsOf = (request: RequestDetails): Settings =>
    tab.settingsAt(request.type === "main_frame" ? request.url : (seenRequest(request).places[0] ?? request.url));

  /** A registered script would start in the site's other tabs too. So the page's bytes wait until it has the hook. */
  const holdUntilHooked = (requestId: string): void => {
    const filter = firefox.webRequest.filterResponseData(requestId);
    const inOrder = new OneAtATime();
    // A filter that has failed, as when the load was given up, throws.
    const later = (work: () => unknown): void => void inOrder.run(async () => work()).catch(() => {});
    filter.onstart = () => {
      const { promise, resolve } = Promise.withResolvers<true>();
      const release = hookSet.on(() => resolve(true));
      later(() => atMost(waits.hookPageMs, promise).finally(release));
    };
    // Suspending the filter instead would lose the page while a capture has a filter on it too.
    filter.ondata = ({ data }) => later(() => filter.write(data));
    filter.onstop = () => later(() => filter.close());
  };

  const only = { urls: ["<all_urls>"], tabId };
  const stop = countedHooks(
    listen(
      firefox.webRequest.onBeforeRequest,
      (request: RequestDetails) => {
        if (request.type === "main_frame" && hookFor(settingsOf(request))) holdUntilHooked(request.requestId);
        return {};
      },
      only,
      ["blocking"],
    ),
    // A request that a service worker answers never gets this far, and so works offline as it should.
    listen(
      firefox.webRequest.onBeforeSendHeaders,
      async (request) => {
        const { network, locale } = settingsOf(request as RequestDetails);
        if (network === "offline") {
          wentOffline(request.requestId);
          return { cancel: true };
        }
        if (network) await pause(networks[network].latency);
        if (!locale) return {};
        const others = request.requestHeaders?.filter(({ name }) => !/^accept-language$/i.test(name)) ?? [];
        return { requestHeaders: [...others, { name: "Accept-Language", value: locale }] };
      },
      only,
      ["blocking", "requestHeaders"],
    ),
  );
  return {
    async apply(settings) {
      const hooked = hookFor(settings);
      await Promise.all([(hooked || isHooked) && setHook(tabId, hooked ?? {}), listenersInPlace()]);
      isHooked = !!hooked;
      hookSet.emit();
      return {};
    },
    stop,
  };
}
