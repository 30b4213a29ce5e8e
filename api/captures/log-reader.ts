import { createReadStream } from "node:fs";
import type { LoggedEvent } from "../contract/events.ts";

export interface LogBatch {
  events: LoggedEvent[];
  damaged: number;
  /** How far these lines take a reader through the file. */
  bytes: number;
}

const lineEnd = 10;

function parseLine(line: string): LoggedEvent | undefined {
  try {
    const event = JSON.parse(line);
    return typeof event.seq === "number" && typeof event.type === "string" ? event : undefined;
  } catch {
    return undefined;
  }
}

/** Reads a log a piece at a time. A last line with no line end was torn by a crash, and was never part of an answer. */
export async function* readLog(path: string, start = 0): AsyncGenerator<LogBatch> {
  let rest: Buffer = Buffer.alloc(0);
  for await (const piece of createReadStream(path, { start, highWaterMark: 256 * 1024 })) {
    const read = Buffer.concat([rest, piece]);
    const batch: LogBatch = { events: [], damaged: 0, bytes: read.lastIndexOf(lineEnd) + 1 };
    rest = read.subarray(batch.bytes);
    for (const line of read.toString("utf8", 0, batch.bytes).split("\n")) {
      if (!line.trim()) continue;
      const event = parseLine(line);
      if (event) batch.events.push(event);
      else batch.damaged++;
    }
    yield batch;
  }
}
