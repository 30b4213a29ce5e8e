import { waits } from "../../../../api/contract/limits.ts";
import type { Release } from "../../../background/lifetime/signal.ts";
import type { Shot } from "../../../background/reading/platform.ts";
import type { Traffic } from "../../../background/tabs/traffic.ts";
import type { Attachment } from "./debugger/attachment.ts";
import type { Session } from "./debugger/session.ts";
import { enableNetworkEvents } from "./network/network.ts";

/** Counts a driven tab's requests. For as long, the page takes itself to be in front: input is dropped otherwise. */
export async function watchTraffic(attachment: Attachment, traffic: Traffic): Promise<Release> {
  const answered = ({ requestId }: { requestId: string }): void => traffic.answered(requestId);
  const focus = (session: Session, enabled: boolean) =>
    session.parent ?? session.tell("Emulation.setFocusEmulationEnabled", { enabled });
  const release = await attachment.add({
    usesNetwork: true,
    enable: (session) => Promise.all([enableNetworkEvents(session), focus(session, true)]),
    lost: () => traffic.forget(),
    on: {
      "Page.frameNavigated": ({ frame }) => frame.parentId || traffic.forget(),
      "Network.requestWillBeSent": ({ requestId, request }) =>
        request.url.startsWith("http") && traffic.began(requestId),
      "Network.responseReceived": answered,
      "Network.loadingFinished": answered,
      "Network.loadingFailed": answered,
    },
  });
  return () => {
    void focus(attachment.root, false);
    release();
  };
}

const queues = new WeakMap<Attachment, Promise<unknown>>();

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
    let casting = false;
    const cast = (): void => {
      casting = true;
      void root.tell("Page.startScreencast", { format: "jpeg", quality: 1, maxWidth: 16, maxHeight: 16 });
    };
    // A tab in front may be undrawn too, in a window that is minimised or covered.
    const timer = setTimeout(cast, inFront ? waits.undrawnMs : 0);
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
      if (casting) void root.tell("Page.stopScreencast");
    }
  };
  const taken = (queues.get(attachment) ?? Promise.resolve()).then(take, take);
  queues.set(attachment, taken);
  return taken;
}
