import { harOf } from "../../captures/har.ts";
import { liveEvents } from "../../captures/live-stream.ts";
import { PillionError } from "../../contract/errors.ts";
import { eventFilter } from "../../contract/event-filter.ts";
import type { Handlers } from "./handler.ts";

/** Pulls the next piece only when the reader has taken the last, and ends at once when `signal` does. */
function streamed(pieces: AsyncGenerator<string>, type: string, signal: AbortSignal): Response {
  const encoder = new TextEncoder();
  let cut = (): void => {};
  const finish = (): void => signal.removeEventListener("abort", cut);
  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      cut = () => {
        controller.close();
        void pieces.return(undefined);
      };
      signal.addEventListener("abort", cut);
    },
    async pull(controller) {
      const { value, done } = await pieces.next();
      if (signal.aborted) return;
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
    headers: { "content-type": type, "cache-control": "no-store", "transfer-encoding": "chunked" },
  });
}

export const captureExportHandlers: Handlers<"get_har" | "stream_events"> = {
  async get_har({ capture }, { bridge, caller }) {
    return streamed(harOf(await bridge.recordings.caughtUp(capture, caller)), "application/json", caller.ended);
  },

  stream_events({ capture, after, maxChars, ...filter }, { bridge, caller, lastEventId }) {
    if (lastEventId && !/^\d+$/.test(lastEventId))
      throw new PillionError("invalid_request", "Last-Event-ID is not a number.", "Send an event's `seq`.");
    const from = lastEventId ? Number(lastEventId) : after;
    const matches = eventFilter(filter);
    const events = liveEvents(
      bridge.recordings.find(capture, caller),
      (event) => event.seq > from && matches(event),
      maxChars,
    );
    return streamed(events, "text/event-stream", caller.ended);
  },
};
