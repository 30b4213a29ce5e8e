import type { Release } from "../../../../background/lifetime/signal.ts";
import type { Traffic } from "../../../../background/tabs/traffic.ts";
import type { Attachment } from "../debugger/attachment.ts";
import type { Session } from "../debugger/session.ts";
import { enableNetworkEvents } from "./network.ts";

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
