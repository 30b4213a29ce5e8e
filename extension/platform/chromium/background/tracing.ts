import { limits } from "../../../../api/contract/limits.ts";
import type { Call } from "../../../background/lifetime/call.ts";
import type { Tracing } from "../../../background/reading/platform.ts";
import type { TraceEvent } from "../../../rules/trace/events.ts";
import type { Attachment } from "./debugger/attachment.ts";

const includedCategories = [
  "devtools.timeline",
  "disabled-by-default-devtools.timeline",
  "disabled-by-default-v8.cpu_profiler",
  "v8.execute",
  "blink.user_timing",
  "loading",
];

/** Traces until it is stopped or the call ends. The browser runs one trace at a time, and refuses a second. */
export async function startTrace(attachment: Attachment, call: Call): Promise<Tracing> {
  const { root, frames } = attachment;
  const events: TraceEvent[] = [];
  let overflowed = false;
  const complete = Promise.withResolvers<boolean>();
  complete.promise.catch(() => {});
  await root.send("Tracing.start", {
    transferMode: "ReportEvents",
    traceConfig: { includedCategories, excludedCategories: ["*"] },
  });
  let ending: Promise<void> | undefined;
  const end = (): Promise<void> => (ending ??= root.tell("Tracing.end"));
  call.onEnd(() => void end());
  call.onEnd(
    attachment.observe({
      lost: (why) => complete.reject(new Error(why)),
      on: {
        "Tracing.dataCollected"({ value }) {
          overflowed ||= events.length + value.length > limits.traceEvents;
          if (!overflowed) for (const event of value) events.push(event as TraceEvent);
        },
        "Tracing.tracingComplete": ({ dataLossOccurred }) => complete.resolve(dataLossOccurred),
      },
    }),
  );
  return {
    async stop() {
      await end();
      // With events missing, one tab's work could not be told from another's.
      if ((await complete.promise) || overflowed) throw new Error("it grew too large; use a shorter durationMs");
      return { events, top: frames.top, placesOf: (frame) => frames.placesOf(frame) };
    },
  };
}
