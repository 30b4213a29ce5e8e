import type { TabSink } from "../../../../background/captures/platform.ts";
import { countedHooks, listen } from "../../../../background/lifetime/signal.ts";
import type { PatchMarks } from "../../../../background/patches/patch-marks.ts";
import { firefox } from "../api.ts";
import { heardAll, listenersInPlace } from "./event-barrier.ts";
import { beforePageLoad } from "./memory-cache.ts";
import { headerLines, seenRequest, seenResponse } from "./request-details.ts";
import { RequestWatch } from "./request-watch.ts";

const unseen =
  "styles and images in Firefox's memory cache may be missing from this page; a reload through pillion has them";

/** Listens to one tab's requests, and to no other tab's. */
export async function watchNetwork(
  tabId: number,
  sink: TabSink,
  marks: PatchMarks,
): Promise<{ flush(): Promise<void>; stop(): void }> {
  const { webRequest } = firefox;
  const requests = new Map<string, RequestWatch>();
  const filter = { urls: ["<all_urls>"], tabId };
  const unlisten = countedHooks(
    listen(
      webRequest.onBeforeRequest,
      (details) => {
        const { requestId, url, type } = details;
        if (type === "main_frame") void beforePageLoad(tabId).then((whole) => whole || sink.gap(null, unseen));
        const exchange = /^(http|ws)s?:/.test(url) && sink.request(seenRequest(details));
        if (!exchange) return {};
        const request: RequestWatch = new RequestWatch(
          details,
          exchange,
          marks,
          () => requests.get(requestId) === request && requests.delete(requestId),
        );
        requests.set(requestId, request);
        return {};
      },
      filter,
      ["blocking", "requestBody"],
    ),
    listen(webRequest.onSendHeaders, (d) => requests.get(d.requestId)?.sent(headerLines(d.requestHeaders)), filter, [
      "requestHeaders",
    ]),
    listen(
      webRequest.onHeadersReceived,
      (d) => void (d.statusCode >= 400 && Object.assign(requests.get(d.requestId) ?? {}, { early: seenResponse(d) })),
      filter,
      ["responseHeaders"],
    ),
    listen(webRequest.onResponseStarted, (d) => requests.get(d.requestId)?.responded(seenResponse(d)), filter, [
      "responseHeaders",
    ]),
    listen(
      webRequest.onBeforeRedirect,
      (d) => requests.get(d.requestId)?.redirected(seenResponse(d), d.redirectUrl),
      filter,
      ["responseHeaders"],
    ),
    listen(webRequest.onCompleted, (d) => requests.get(d.requestId)?.completed(seenResponse(d)), filter, [
      "responseHeaders",
    ]),
    listen(webRequest.onErrorOccurred, (d) => requests.get(d.requestId)?.failed(d.timeStamp, d.error), filter),
  );
  await listenersInPlace();
  return {
    async flush() {
      if (requests.size > 0) await heardAll();
      for (const request of requests.values()) request.settle();
    },
    stop() {
      unlisten();
      for (const request of requests.values()) request.abandon();
    },
  };
}
