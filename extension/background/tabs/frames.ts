import type { Places } from "../../rules/reach.ts";

export interface Frame {
  id: number;
  parent: number | null;
  url: string;
  places: Places;
}

/** A tab's frames, each after its parent, all from one moment. */
export async function framesOf(tabId: number): Promise<Frame[]> {
  const all = (await chrome.webNavigation.getAllFrames({ tabId }).catch(() => null)) ?? [];
  all.sort((a, b) => a.frameId - b.frameId);
  const descend = (frame: (typeof all)[number], parent: Frame | undefined): Frame[] => {
    const url = frame.url || "about:blank";
    const self = {
      id: frame.frameId,
      parent: parent?.id ?? null,
      url,
      places: [...(parent?.places ?? []), url],
    };
    return [
      self,
      ...all
        .filter((child) => child.parentFrameId === self.id && !/^[\w]+-extension:/.test(child.url))
        .flatMap((child) => descend(child, self)),
    ];
  };
  return all.filter(({ frameId }) => frameId === 0).flatMap((top) => descend(top, undefined));
}

/**
 * Where a content script runs, by the browser's word and not the script's. A frame stays under one top document for
 * life, so this holds for as long as the script's port does. Gives nothing if the frame has gone.
 */
export async function placesOf({
  tab,
  frameId,
  url = "",
  origin,
}: chrome.runtime.MessageSender): Promise<Places | undefined> {
  // A blank document belongs to the site that made it.
  const own = /^about:/.test(url) && origin && origin !== "null" ? origin : url;
  if (frameId === 0) return [own];
  const frame = (await framesOf(tab?.id ?? -1)).find(({ id }) => id === frameId);
  return frame && [...frame.places.slice(0, -1), own];
}
