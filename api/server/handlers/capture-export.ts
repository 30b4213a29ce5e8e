import type { Capture } from "../../captures/capture.ts";
import { harOf } from "../../captures/har.ts";
import { liveEvents } from "../../captures/live-stream.ts";
import { PillionError, toFailure } from "../../contract/errors.ts";
import { eventFilter } from "../../contract/event-filter.ts";
import { attachment } from "../file-response.ts";
import type { Call, Handlers } from "./handler.ts";

/** Pulls the next piece only when the reader has taken the last. It ends at once when the token or its access does. */
function streamed(
  pieces: AsyncGenerator<string>,
  headers: Record<string, string>,
  capture: Capture,
  { bridge, caller }: Call,
): Response {
  const encoder = new TextEncoder();
  let finished = false;
  let finish = (): void => {};
  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      const cut = (): void => {
        finish();
        controller.close();
        void pieces.return(undefined);
      };
      caller.ended.addEventListener("abort", cut);
      const unwatch = bridge.gate.watch(capture, caller, (why) => {
        // In a HAR file this is not JSON, so that what was cut cannot pass for a whole one.
        controller.enqueue(encoder.encode(`event: closed\ndata: ${JSON.stringify({ error: toFailure(why) })}\n\n`));
        cut();
      });
      finish = () => {
        finished = true;
        unwatch();
        caller.ended.removeEventListener("abort", cut);
      };
    },
    async pull(controller) {
      const { value, done } = await pieces.next().catch((error) => {
        finish();
        throw error;
      });
      if (finished) return;
      if (!done) return controller.enqueue(encoder.encode(value));
      finish();
      controller.close();
    },
    cancel() {
      finish();
      void pieces.return(undefined);
    },
  });
  return new Response(body, {
    headers: { ...headers, "cache-control": "no-store", "transfer-encoding": "chunked" },
  });
}

export const captureExportHandlers: Handlers<"get_har" | "stream_events"> = {
  async get_har({ capture: id }, call) {
    const capture = call.bridge.recordings.find(id, call.caller);
    const view = await call.bridge.recordings.caughtUp(capture.info.id, call.caller);
    const headers = {
      "content-type": "application/json",
      ...attachment(`pillion-${encodeURIComponent(capture.info.id)}.har`),
    };
    return streamed(harOf(view), headers, capture, call);
  },

  stream_events({ capture: id, after, maxChars, ...filter }, call) {
    const { bridge, caller, lastEventId } = call;
    if (lastEventId && !/^\d+$/.test(lastEventId))
      throw new PillionError("invalid_request", "Last-Event-ID is not a number.", "Send an event's `seq`.");
    const from = lastEventId ? Number(lastEventId) : after;
    const matches = eventFilter(filter);
    const capture = bridge.recordings.find(id, caller);
    const events = liveEvents(
      bridge.gate.view(capture, caller),
      (event) => event.seq > from && matches(event),
      maxChars,
    );
    return streamed(events, { "content-type": "text/event-stream" }, capture, call);
  },
};
