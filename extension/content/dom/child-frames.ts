import type { ContentCalls, FrameIdentity, Point, RunningCall } from "../protocol.ts";
import { allRoots } from "./shadow.ts";

const ids = new WeakMap<Element, number>();

export const isFrame = (element: Element): boolean => element.localName === "iframe" || element.localName === "frame";

export function frameElements(roots = allRoots()): HTMLIFrameElement[] {
  return roots.flatMap((root) => [...root.querySelectorAll<HTMLIFrameElement>("iframe, frame, object, embed")]);
}

/** What lets the parent document tell which of its elements holds this one. */
export function frameIdentity(): FrameIdentity {
  const index = Array.from({ length: parent.length }, (_, each) => parent[each]).indexOf(window);
  return { index, url: location.href, width: innerWidth, height: innerHeight };
}

export function pairFrames({ children }: ContentCalls["pairFrames"][0]): object {
  const elements = frameElements();
  const listed = new Set<unknown>(Array.from({ length: window.length }, (_, index) => window[index]));
  for (const element of elements) ids.delete(element);
  for (const { id, index, url, width, height } of children) {
    // Frames in shadow roots are missing from `window.frames`, and are told apart by their address or size.
    const unlisted = elements.filter((each) => !listed.has(each.contentWindow) && !ids.has(each));
    const sameSize = unlisted.filter((each) => each.clientWidth === width && each.clientHeight === height);
    const element =
      index >= 0
        ? elements.find((each) => each.contentWindow === window[index])
        : (unlisted.find((each) => each.src === url) ?? (sameSize.length === 1 ? sameSize[0] : undefined));
    if (element) ids.set(element, id);
  }
  return {};
}

/** Nothing for a frame that is out of reach, or that has not been paired. */
export function frameIdOf(element: Element): number | undefined {
  return ids.get(element);
}

/** Where a frame's own viewport begins in this one, and by how much it is scaled. */
export function contentOrigin(frame: Element): Point & { scale: number } {
  const { x, y, width } = frame.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const scale = width / ((frame as HTMLElement).offsetWidth || 1) || 1;
  return {
    x: x + (frame.clientLeft + Number.parseFloat(paddingLeft)) * scale,
    y: y + (frame.clientTop + Number.parseFloat(paddingTop)) * scale,
    scale,
  };
}

/** Blanks every frame that was not paired, without touching the DOM. Gives whether that took effect. */
export function maskFrames(_: object, call: RunningCall): boolean {
  const hidden = frameElements().filter((element) => !ids.has(element));
  for (const element of hidden) {
    const mask = element.animate({ opacity: [0, 0] }, Number.POSITIVE_INFINITY);
    call.onEnd(() => mask.cancel());
  }
  return hidden.every((element) => getComputedStyle(element).opacity === "0");
}
