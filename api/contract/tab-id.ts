import { PillionError } from "./errors.ts";

// A tab id is the browser's id, which is new at each start of the browser, and then the browser's own number for the tab.
export const browserIdLength: number = 6;

export function tabId(browser: string, nativeId: number): string {
  return browser + nativeId.toString(36);
}

export function browserOfTab(tab: string): string {
  return tab.slice(0, browserIdLength);
}

export function noSuchTab(tab: string): PillionError {
  return new PillionError(
    "tab_not_found",
    `There is no tab "${tab}". It may have closed.`,
    "List the tabs for current ids.",
  );
}

function nativePart(tab: string): number {
  return Number.parseInt(tab.slice(browserIdLength), 36);
}

/** Whether `text` is written as that browser writes its tab ids. */
export function isTabIdOf(browser: string, text: string): boolean {
  const nativeId = nativePart(text);
  return nativeId >= 0 && nativeId < 2 ** 31 && tabId(browser, nativeId) === text;
}

export function nativeTabId(browser: string, tab: string): number {
  if (isTabIdOf(browser, tab)) return nativePart(tab);
  throw noSuchTab(tab);
}
