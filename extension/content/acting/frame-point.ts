import { PillionError } from "../../../api/contract/errors.ts";
import { limits } from "../../../api/contract/limits.ts";
import { frameElements, frameIdOf } from "../dom/child-frames.ts";
import { elementAt } from "../dom/hit-test.ts";
import { nextFrame } from "../dom/next-frame.ts";
import { avoidOverlay } from "../dom/overlay.ts";
import { selfAndAncestors } from "../dom/shadow.ts";
import type { ContentCalls, Point, RunningCall } from "../protocol.ts";
import { coveredError } from "./covered.ts";

const inViewport = ({ x, y }: Point): boolean => x >= 0 && y >= 0 && x < innerWidth && y < innerHeight;

/** How an element's own styles turn and stretch it. */
function turnOf(element: Element): DOMMatrix {
  const { rotate, scale, transform } = getComputedStyle(element);
  const [across = "1", down = across] = scale === "none" ? [] : scale.split(" ");
  const angle = /^\S+deg$/.test(rotate) ? rotate : "0deg";
  const { a, b, c, d } = new DOMMatrix(`rotate(${angle}) scale(${across}, ${down}) ${transform.replace("none", "")}`);
  return new DOMMatrix(`matrix(${a}, ${b}, ${c}, ${d}, 0, 0)`);
}

/** Maps a frame's own viewport onto this one. */
export function frameMatrix(frame: Element): DOMMatrix {
  const { x, y, width, height } = frame.getBoundingClientRect();
  const { offsetWidth, offsetHeight, clientLeft, clientTop } = frame as HTMLElement;
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const turn = selfAndAncestors(frame).reduce((inner, each) => turnOf(each).multiply(inner), new DOMMatrix());
  // Whatever else sizes it, such as `zoom`, shows in its bounding box, whose middle is always its own middle.
  const zoom = width / (Math.abs(turn.a) * offsetWidth + Math.abs(turn.c) * offsetHeight) || 1;
  return new DOMMatrix()
    .translate(x + width / 2, y + height / 2)
    .scale(zoom)
    .multiply(turn)
    .translate(
      clientLeft + Number.parseFloat(paddingLeft) - offsetWidth / 2,
      clientTop + Number.parseFloat(paddingTop) - offsetHeight / 2,
    );
}

/** Carries a point in a child frame up into this document, scrolling to it and checking that the frame is on top there. */
export async function pointFromFrame(
  { frameId, point, box, label, check }: ContentCalls["pointFromFrame"][0],
  call: RunningCall,
): Promise<ContentCalls["pointFromFrame"][1]> {
  const frame = frameElements().find((element) => frameIdOf(element) === frameId);
  if (!frame)
    throw new PillionError(
      "not_interactable",
      `The frame that holds ${label} could not be placed in its page.`,
      "Take a snapshot and try again.",
    );
  const lift = (inside: Point): Point => {
    const { x, y } = frameMatrix(frame).transformPoint(new DOMPoint(inside.x, inside.y));
    return { x, y };
  };
  const onTop = (): boolean => inViewport(lift(point)) && elementAt(lift(point)) === frame;
  if (!onTop()) frame.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  if (!inViewport(lift(point)))
    scrollBy({ left: lift(point).x - innerWidth / 2, top: lift(point).y - innerHeight / 2, behavior: "instant" });
  avoidOverlay(lift(point));
  for (const until = Date.now() + limits.targetWaitMs; check && !onTop(); call.throwIfEnded()) {
    if (Date.now() > until) throw await coveredError(label, elementAt(lift(point)), call);
    await nextFrame();
  }
  const corners = [box.x, box.x + box.width].flatMap((x) => [box.y, box.y + box.height].map((y) => lift({ x, y })));
  const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { point: lift(point), box: { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y } };
}
