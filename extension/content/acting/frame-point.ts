import { PillionError } from "../../../api/contract/errors.ts";
import { contentOrigin, frameElements, frameIdOf } from "../dom/child-frames.ts";
import { elementAt } from "../dom/hit-test.ts";
import { avoidOverlay } from "../dom/overlay.ts";
import type { ContentCalls, Point, RunningCall } from "../protocol.ts";
import { coveredError } from "./covered.ts";

const inViewport = ({ x, y }: Point): boolean => x >= 0 && y >= 0 && x < innerWidth && y < innerHeight;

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
  const lift = ({ x, y }: Point): Point => {
    const origin = contentOrigin(frame);
    return { x: origin.x + x * origin.scale, y: origin.y + y * origin.scale };
  };
  const onTop = (): boolean => inViewport(lift(point)) && elementAt(lift(point)) === frame;
  if (!onTop()) frame.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  if (!inViewport(lift(point)))
    scrollBy({ left: lift(point).x - innerWidth / 2, top: lift(point).y - innerHeight / 2, behavior: "instant" });
  avoidOverlay(lift(point));
  if (check && !onTop()) throw await coveredError(label, elementAt(lift(point)), call);
  const { scale } = contentOrigin(frame);
  return { point: lift(point), box: { ...lift(box), width: box.width * scale, height: box.height * scale } };
}
