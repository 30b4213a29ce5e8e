import { JSONParser, TokenType } from "@streamparser/json";
import { messageOf, PillionError } from "../../contract/errors.ts";
import { limits } from "../../contract/limits.ts";
import { harEntry } from "./har-entry.ts";
import { HarEvents } from "./har-events.ts";
import type { Imported } from "./reader.ts";
import { type Provenance, tooLarge, unreadable } from "./reader.ts";

/** Holds one entry of the file at a time. */
export async function* readHar(chunks: AsyncIterable<Uint8Array>, provenance: Provenance): AsyncGenerator<Imported[]> {
  const paths = ["$.log.entries.*", "$.log.creator.name", "$.log.comment"];
  const parser = new JSONParser({ paths, keepStack: false, stringBufferSize: 65_536 });
  const events = new HarEvents();
  const ready: Imported[][] = [];
  let [size, sizeAtEntry, entries, depth] = [0, 0, 0, 0];

  parser.onToken = ({ token }) => {
    if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) depth++;
    if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) depth--;
    if (depth > limits.importDepth) throw unreadable(`The file is nested more than ${limits.importDepth} deep.`);
  };
  parser.onValue = ({ key, value }) => {
    if (key === "name") provenance.from = String(value);
    else if (key === "comment") {
      if (/^(Incomplete|Requests of blocked)/.test(String(value))) provenance.notes.push(`The file says: ${value}`);
    } else {
      sizeAtEntry = size;
      const { data, error } = harEntry.safeParse(value);
      entries++;
      if (!data)
        throw unreadable(`Entry ${entries} of the HAR has no valid ${error.issues[0]?.path.join(".") || "fields"}.`);
      ready.push(events.of(data, `r${entries}`));
    }
  };

  for await (const chunk of chunks) {
    size += chunk.length;
    if (size - sizeAtEntry > limits.importEntryBytes) throw tooLarge(`Entry ${entries + 1}`, limits.importEntryBytes);
    try {
      parser.write(chunk);
    } catch (error) {
      if (error instanceof PillionError) throw error;
      // The parser's own message may quote a secret, so only its position is kept.
      const position = /at position "(\d+)"/.exec(messageOf(error))?.[1];
      const where =
        entries > 0 ? ` after entry ${entries}` : position ? ` at byte ${size - chunk.length + Number(position)}` : "";
      throw unreadable(`The file is not a HAR: it is not valid JSON in UTF-8${where}.`);
    }
    yield* ready.splice(0).filter((group) => group.length > 0);
  }
  if (size === 0) throw unreadable("The file is empty.");
  if (depth > 0) throw unreadable(`The file is cut short: it ends after ${size} bytes, with ${entries} whole entries.`);
  if (entries === 0) throw unreadable("The file is not a HAR, or an empty one: it has nothing under log.entries.");
  if (entries === events.skipped)
    throw unreadable("The HAR has no web requests.", "Record the page's load, and save it again.");
  provenance.notes.push(...events.notes());
}
