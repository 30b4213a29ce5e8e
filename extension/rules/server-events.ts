import { createParser } from "eventsource-parser";
import { limits } from "../../api/contract/limits.ts";

export interface ServerEvent {
  name: string | undefined;
  text: string;
}

const blankLine = /\n\r?\n|\r\r/;

/** Gives a function that takes each piece of an event stream, and returns the events that it completes. */
export function serverEventReader(): (bytes: Uint8Array) => ServerEvent[] {
  const decoder = new TextDecoder();
  const events: ServerEvent[] = [];
  const parser = createParser({ onEvent: ({ event, data }) => events.push({ name: event, text: data }) });
  let endedInCr = false;
  let unendedChars = 0;
  return (bytes) => {
    const text = decoder.decode(bytes, { stream: true });
    if (!text) return [];
    // The parser would hold a last CR, and so the last event, until it saw whether an LF follows.
    parser.feed(endedInCr ? text.replace(/^\n/, "") : text);
    endedInCr = text.endsWith("\r");
    if (endedInCr) parser.feed("\n");
    unendedChars = events.length > 0 || blankLine.test(text) ? 0 : unendedChars + text.length;
    // An event that never ends is handed over as it is, and is then cut and marked like any long one.
    if (unendedChars > limits.bodyBytes) {
      parser.feed("\n\n");
      unendedChars = 0;
    }
    return events.splice(0);
  };
}
