import type { Setting, Settings } from "../../../api/contract/operations/emulation.ts";
import type { Surroundings } from "../../page/emulation-hook.ts";
import { screenOf } from "../../rules/emulation.ts";

/** Whether a page has a setting. Gives nothing for a speed, which no page can confirm. */
export function pageHas(name: Setting, settings: Settings, page: Surroundings): boolean | undefined {
  const { width, height, system } = screenOf(settings);
  // A phone's page chooses its own viewport, so there it is the screen that has the size.
  const [pageWidth, pageHeight] = system ? [page.screenWidth, page.screenHeight] : [page.width, page.height];
  const hasSize = (width || pageWidth) === pageWidth && (height || pageHeight) === pageHeight;
  const languageOf = (tag = ""): string | undefined => String(tag).split("-")[0];
  return {
    device: hasSize && (!system || (page.touch && String(page.userAgent).includes(system))),
    size: hasSize,
    colorScheme: page.dark === (settings.colorScheme === "dark"),
    network: settings.network === "offline" ? !page.online : undefined,
    cpuSlowdown: undefined,
    locale: page.language === settings.locale && languageOf(page.formats) === languageOf(settings.locale),
    timezone: page.timezone === settings.timezone,
    position: String(page.position) === String([settings.latitude, settings.longitude]),
  }[name];
}

/** What keeps a setting from being whole in this page. */
export function gapIn(name: Setting, settings: Settings, page: Surroundings): string | undefined {
  const { width, system } = screenOf(settings);
  if (name === "network" && page.hasWorker) return "The page's service worker still has the real network.";
  if (name === "device" && system && page.width !== width)
    return `The page is ${Number(page.width)} px wide there: it overflows, or has no viewport tag.`;
  return undefined;
}

export function whyNotTaken(name: Setting, page: Surroundings): { reason: string; instead: string } {
  if (name === "position" && !page.secure)
    return { reason: "A page on plain http gets no position.", instead: "Use https or localhost." };
  const reason = "The page did not show it when checked.";
  if (name === "locale") return { reason, instead: "The browser may have no formats for that language. Try another." };
  return { reason, instead: "Ask the user to reset the tab's zoom and close its DevTools, then try again." };
}
