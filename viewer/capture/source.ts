import type { LoggedEvent } from "../../api/contract/events.ts";
import type { RequestRow } from "./rows.ts";

export type BodyPart = "request" | "response";

export interface BodySearch {
  /** The text around the first match, by request id. */
  found: Map<string, string | undefined>;
  /** How many matched, when that is more than were given. */
  total?: number;
  /** How many bodies were not kept, not whole or not text. */
  unsearched: number | undefined;
}

/** Where the capture view gets its data: from the bridge, or from the report that it is part of. */
export interface CaptureSource {
  /** Every event, in small batches, until the capture has stopped. `damaged` counts lines that could not be read. */
  events(signal: AbortSignal): AsyncIterable<{ events: LoggedEvent[]; damaged?: number }>;
  headers(row: RequestRow): Promise<{ requestHeaders: string[]; responseHeaders?: string[] | undefined }>;
  body(row: RequestRow, part: BodyPart): Promise<Uint8Array<ArrayBuffer>>;
  search(text: string): Promise<BodySearch>;
}

/** Lets the browser draw and take input. A timer would wait a second in a background tab. */
export function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(0);
  }).finally(() => port1.close());
}
