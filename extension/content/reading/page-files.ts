import { limits } from "../../../api/contract/limits.ts";
import type { PageFile } from "../../../api/contract/page-state.ts";

/** Firefox's console relay and the main content script are separate bundles in one isolated world. */
const world = globalThis as { pillionFailedFiles?: PageFile[] };

export function fileOf(element: HTMLScriptElement | HTMLLinkElement): PageFile {
  const isScript = element instanceof HTMLScriptElement;
  return {
    url: (isScript ? element.src : element.href).split("#")[0] as string,
    isModule: isScript && element.type.toLowerCase() === "module",
    integrity: element.integrity,
    crossOrigin: element.crossOrigin !== null,
    origin: window.origin,
  };
}

/** A loader such as webpack's removes an element that fails, and with it the attributes that say why. */
export function keepFailedFile(element: HTMLScriptElement | HTMLLinkElement): void {
  world.pillionFailedFiles = [...failedFiles(), fileOf(element)].slice(-limits.faultKinds);
}

export const failedFiles = (): PageFile[] => world.pillionFailedFiles ?? [];
