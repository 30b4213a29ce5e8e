import { waits } from "../../../../api/contract/limits.ts";
import { OneAtATime } from "../../../background/lifetime/one-at-a-time.ts";
import type { Release } from "../../../background/lifetime/signal.ts";
import type { Shot } from "../../../background/reading/platform.ts";
import type { Attachment } from "./debugger/attachment.ts";
import { cast } from "./drawing.ts";

const queues = new WeakMap<Attachment, OneAtATime>();

/** A tab that is not being drawn gives no picture, and a tiny screencast has it drawn. */
export function screenshot(
  attachment: Attachment,
  { area, viewport, scale, pixelRatio, format, inFront }: Shot,
): Promise<string> {
  const { root } = attachment;
  const take = async (): Promise<string> => {
    const beyond =
      area.x < viewport.x ||
      area.y < viewport.y ||
      area.x + area.width > viewport.x + viewport.width + 1 ||
      area.y + area.height > viewport.y + viewport.height + 1;
    const asItIs = !beyond && scale === pixelRatio && area.width === viewport.width && area.height === viewport.height;
    let stopCast: Release | undefined;
    // A tab in front may be undrawn too, in a window that is minimised or covered.
    const timer = setTimeout(() => (stopCast = cast(attachment)), inFront ? waits.undrawnMs : 0);
    try {
      const clip = asItIs ? undefined : { ...area, scale: scale / pixelRatio };
      return (
        await root.send("Page.captureScreenshot", {
          format,
          clip,
          captureBeyondViewport: beyond,
          optimizeForSpeed: true,
        })
      ).data;
    } finally {
      clearTimeout(timer);
      stopCast?.();
    }
  };
  const queue = queues.get(attachment) ?? new OneAtATime();
  queues.set(attachment, queue);
  return queue.run(take);
}
