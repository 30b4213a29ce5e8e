import { brief } from "../contract/event-filter.ts";
import type { LoggedEvent } from "../contract/events.ts";
import { limits } from "../contract/limits.ts";
import { readLog } from "./log-reader.ts";
import type { CaptureView } from "./view.ts";

/** Server-sent events, read from the log at the reader's own pace, so that a slow one costs no memory. */
export async function* liveEvents(
  capture: CaptureView,
  wanted: (event: LoggedEvent) => boolean,
  maxChars: number,
): AsyncGenerator<string> {
  yield ": open\n\n";
  const sieve = capture.sieve();
  for (let position = 0; ; ) {
    const { state, stopReason } = capture.info;
    const written = capture.info.counts.events;
    for await (const { events, damaged, end } of readLog(capture.logPath, position)) {
      position = end;
      const shown = events.filter((event) => sieve.passes(event));
      const messages = shown
        .filter(wanted)
        .map((event) => `id: ${event.seq}\ndata: ${JSON.stringify(brief(event, maxChars))}\n\n`);
      if (damaged > 0) messages.push(`event: damaged\ndata: {"damagedLines":${damaged}}\n\n`);
      if (shown.length < events.length)
        messages.push(`event: withheld\ndata: {"withheld":${events.length - shown.length}}\n\n`);
      if (messages.length > 0) yield messages.join("");
    }
    if (state === "stopped") return yield `event: end\ndata: ${JSON.stringify({ stopReason })}\n\n`;
    const unchanged = capture.info.counts.events === written && capture.info.state !== "stopped";
    if (unchanged && !(await capture.nextChange(limits.heartbeatMs))) yield ": waiting\n\n";
  }
}
