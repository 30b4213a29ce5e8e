import type { Release } from "../../../../background/lifetime/signal.ts";
import type { Traffic } from "../../../../background/tabs/traffic.ts";
import type { Attachment } from "../debugger/attachment.ts";
import { enableNetworkEvents } from "./network.ts";

/** Counts a driven tab's requests. */
export async function watchTraffic(attachment: Attachment, traffic: Traffic): Promise<Release> {
  const answered = ({ requestId }: { requestId: string }): void => traffic.answered(requestId);
  return attachment.add({
    usesNetwork: true,
    enable: (session) => enableNetworkEvents(session),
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
}
