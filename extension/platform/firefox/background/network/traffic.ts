import { countedHooks, listen, type Release } from "../../../../background/lifetime/signal.ts";
import type { Traffic } from "../../../../background/tabs/traffic.ts";
import { firefox } from "../api.ts";
import { listenersInPlace } from "./event-barrier.ts";

/** Counts a driven tab's requests. */
export async function watchTraffic(tabId: number, traffic: Traffic): Promise<Release> {
  const { onBeforeRequest, onResponseStarted, onErrorOccurred, onBeforeRedirect } = firefox.webRequest;
  const filter = { urls: ["http://*/*", "https://*/*"], tabId };
  const answered = ({ requestId }: { requestId: string }): void => traffic.answered(requestId);
  const release = countedHooks(
    listen(
      onBeforeRequest,
      ({ requestId, type }) => {
        if (type === "main_frame") traffic.forget();
        traffic.began(requestId);
      },
      filter,
    ),
    listen(onResponseStarted, answered, filter),
    listen(onBeforeRedirect, answered, filter),
    listen(onErrorOccurred, answered, filter),
  );
  await listenersInPlace();
  return release;
}
