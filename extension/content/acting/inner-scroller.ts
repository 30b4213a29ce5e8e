import { queryAll } from "../dom/shadow.ts";
import type { ContentCalls, RunningCall } from "../protocol.ts";

const area = ({ clientWidth, clientHeight }: Element): number => clientWidth * clientHeight;
const moved = new WeakSet<Element>();

/** The box that an app scrolls in place of its page. With `scrollTo`, it goes there until the call ends. */
export function innerScroller(
  { scrollTo }: ContentCalls["innerScroller"][0],
  call: RunningCall,
): ContentCalls["innerScroller"][1] {
  const isMain = (element: Element): boolean =>
    element !== document.scrollingElement &&
    area(element) > (innerWidth * innerHeight) / 4 &&
    element.scrollHeight > element.clientHeight + 1 &&
    /auto|scroll/.test(getComputedStyle(element).overflowY);
  const [box] = queryAll("body, body *")
    .filter(isMain)
    .sort((a, b) => area(b) - area(a));
  if (!box) return null;
  if (scrollTo !== undefined) {
    const top = box.scrollTop;
    if (!moved.has(box)) call.onEnd(() => moved.delete(box) && box.scrollTo({ top, behavior: "instant" }));
    moved.add(box);
    box.scrollTo({ top: scrollTo, behavior: "instant" });
  }
  const { x, y } = box.getBoundingClientRect();
  return {
    box: { x: x + box.clientLeft, y: y + box.clientTop, width: box.clientWidth, height: box.clientHeight },
    at: box.scrollTop,
    most: box.scrollHeight - box.clientHeight,
  };
}
