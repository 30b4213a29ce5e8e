import { PillionError } from "../api/contract/errors.ts";
import { searcher } from "../api/contract/matching.ts";
import type { Report } from "../api/contract/report.ts";
import { type CaptureSource, nextTask } from "./capture/source.ts";
import { fromBase64, textOf } from "./ui/bytes.ts";

const batchEvents = 1_000;

/** The capture that a report carries inside itself. */
export function embeddedCapture({ events, bodies }: Report): CaptureSource {
  return {
    async *events() {
      for (let from = 0; from < events.length; from += batchEvents)
        yield { events: events.slice(from, from + batchEvents) };
    },
    headers: async ({ request: { request, response } }) => ({
      requestHeaders: request.headers ?? [],
      responseHeaders: response?.headers,
    }),
    async body(row, part) {
      const base64 = bodies[row.bodies?.[part] ?? ""];
      if (base64 !== undefined) return fromBase64(base64);
      throw new PillionError(
        "not_found",
        "This body is not in the report.",
        "Whoever made the report may still have it.",
      );
    },
    async search(wanted) {
      const matches = searcher(wanted);
      const found = new Map<string, undefined>();
      let unsearched = 0;
      for (const event of events) {
        if (event.type === "response_body_unavailable") unsearched++;
        if (!("body" in event) || !event.body) continue;
        const base64 = bodies[event.seq];
        const text = base64 === undefined ? undefined : textOf(fromBase64(base64), event.body.contentType);
        if (text !== undefined && matches(text)) found.set(event.request, undefined);
        else if (text === undefined || event.body.truncated) unsearched++;
        await nextTask();
      }
      return { found, unsearched };
    },
  };
}
