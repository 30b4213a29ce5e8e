import { type Release, releaseAll } from "../../../../background/lifetime/signal.ts";
import type { PatchMarks } from "../../../../background/patches/patch-marks.ts";
import type { Candidate, Match, TabPatches } from "../../../../background/patches/platform.ts";
import type { Attachment } from "../debugger/attachment.ts";
import { isPlainDrop, type PatchFence } from "./patch-fence.ts";
import { inlineBody } from "./upload.ts";

/** Has the fence drop a tab's requests even while the debugger is attached, and counts those, since they are never paused. */
export function standDrops(
  attachment: Attachment,
  patches: TabPatches,
  { marks, fence }: { marks: PatchMarks; fence: PatchFence },
): Release {
  const { tabId, frames } = attachment;
  const doomed = new Map<string, { patch: Match; seen: Candidate }>();
  return releaseAll(
    fence.stand(tabId, () => frames.placesOf(frames.top)?.[0]),
    attachment.observe({
      lost: () => doomed.clear(),
      on: {
        "Page.frameNavigated": ({ frame }) => void (frame.parentId || fence.update()),
        "Network.requestWillBeSent": ({ requestId, request, type = "Other", frameId }, session) => {
          const { url, method } = request;
          const seen = { url, method, body: inlineBody(request, []), places: frames.requester(session, type, frameId) };
          const patch = patches.find(seen, marks.wasRedirected(requestId));
          if (!patch || !isPlainDrop(patch.patch.rule)) return;
          marks.set(requestId, url, patch);
          doomed.set(requestId, { patch, seen });
        },
        "Network.loadingFinished": ({ requestId }) => void doomed.delete(requestId),
        "Network.loadingFailed": ({ requestId, errorText }) => {
          const request = doomed.get(requestId);
          doomed.delete(requestId);
          // What the debugger failed has another error, and has been counted.
          if (request && errorText === "net::ERR_BLOCKED_BY_CLIENT") patches.claim(request.patch, request.seen).hit();
        },
      },
    }),
  );
}
