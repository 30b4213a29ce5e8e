import { createParser } from "eventsource-parser";
import { PillionError } from "../../api/contract/errors.ts";
import type { LoggedEvent } from "../../api/contract/events.ts";
import { limits, waits } from "../../api/contract/limits.ts";
import type { CaptureSource } from "../capture/source.ts";
import { call, send } from "./call.ts";

/** About 5 ms of parsing. */
const batchChars = 100_000;

/** Follows the capture's stream, and takes it up again where a lost connection left it. */
async function* follow(capture: string, signal: AbortSignal): ReturnType<CaptureSource["events"]> {
  let after = 0;
  let hasEnded = false;
  while (!hasEnded && !signal.aborted) {
    let batch = { events: [] as LoggedEvent[], damaged: 0 };
    const parser = createParser({
      onEvent({ event, data }) {
        if (!event) batch.events.push(JSON.parse(data));
        if (event === "damaged") batch.damaged += JSON.parse(data).damagedLines;
        hasEnded ||= event === "end";
      },
    });
    const response = await send("stream_events", { capture, after, maxChars: limits.maxChars }, { signal }).catch(
      (error) => {
        if (!(error instanceof PillionError) || error.code !== "no_bridge") throw error;
      },
    );
    const reader = response?.body?.pipeThrough(new TextDecoderStream()).getReader();
    const next = async (): Promise<string | undefined> => (await reader?.read().catch(() => undefined))?.value;
    for (let text = await next(); text !== undefined; text = await next()) {
      for (let from = 0; from < text.length; from += batchChars) {
        parser.feed(text.slice(from, from + batchChars));
        after = batch.events.at(-1)?.seq ?? after;
        yield batch;
        batch = { events: [], damaged: 0 };
      }
    }
    if (!hasEnded) await new Promise((resolve) => setTimeout(resolve, waits.viewerRefreshMs));
  }
}

export function storedCapture(capture: string): CaptureSource {
  return {
    events: (signal) => follow(capture, signal),
    headers: ({ id }) => call("get_request", { capture, request: id, maxChars: 1 }),
    body: async ({ id }, part) =>
      new Uint8Array(await (await send("get_body", { capture, request: id, part, raw: true })).arrayBuffer()),
    async search(contains) {
      const { requests, total, unsearched } = await call("list_requests", {
        capture,
        contains,
        limit: limits.viewerMatches,
      });
      return { found: new Map(requests.map(({ id, excerpt }) => [id, excerpt])), total, unsearched };
    },
  };
}
