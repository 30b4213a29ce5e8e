import { createParser, type EventSourceMessage } from "eventsource-parser";
import type { BridgeAddress } from "../client/find-bridge.ts";
import { call, send } from "../client/request.ts";
import { eventLine } from "../compact/events.ts";
import { type Failure, PillionError } from "../contract/errors.ts";
import type { Arguments } from "../contract/operations.ts";
import { say, warn } from "./output.ts";

/** Like `tail -f`: the newest events, then each new one until the capture stops. */
export async function follow(bridge: BridgeAddress, input: Arguments<"list_events">, json: boolean): Promise<void> {
  const { id: capture } = await call(bridge, "get_capture", { capture: input.capture });
  const { type, match, level, maxChars } = input;
  const { events, total } = await call(bridge, "list_events", {
    ...input,
    capture,
    order: "newest",
    limit: input.limit || 50,
  });
  if (total > events.length) warn(`[${total - events.length} earlier events not shown]`);
  const after = events.length > 0 ? (events.at(-1)?.seq ?? 1) - 1 : input.after;
  const response = await send(bridge, "stream_events", { capture, type, match, level, maxChars, after });
  const messages: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (message) => messages.push(message) });
  let closure: Failure | undefined;
  try {
    for await (const text of response.setEncoding("utf8")) {
      parser.feed(text);
      for (const { event, data } of messages.splice(0)) {
        if (event === "end") return warn(`[the capture stopped: ${JSON.parse(data).stopReason}]`);
        if (event === "closed") closure = JSON.parse(data).error;
        else if (event) warn(`[${data}]`);
        else say(json ? data : eventLine(JSON.parse(data)));
      }
    }
  } catch {
    // Reported below, as any other early end is.
  }
  if (closure) throw PillionError.from(closure);
  throw new PillionError(
    "no_bridge",
    "The stream ended before the capture did.",
    "Check that the bridge is running and the token is still good.",
  );
}
