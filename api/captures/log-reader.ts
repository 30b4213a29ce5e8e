import { closeSync, openSync, readSync } from "node:fs";
import { open } from "node:fs/promises";
import type { LoggedEvent } from "../contract/events.ts";

export interface LogBatch {
  events: LoggedEvent[];
  /** Where in the file each event's line begins. */
  offsets: number[];
  damaged: number;
  /** Where the next read should start. */
  end: number;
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

function parseLines(piece: Buffer, position: number): LogBatch {
  const batch: LogBatch = { events: [], offsets: [], damaged: 0, end: position };
  for (let from = 0, to = piece.indexOf(lineEnd); to >= 0; from = to + 1, to = piece.indexOf(lineEnd, from)) {
    const line = piece.toString("utf8", from, to);
    const event = parseLine(line);
    if (event) {
      batch.events.push(event);
      batch.offsets.push(position + from);
    } else if (line.trim()) batch.damaged++;
    batch.end = position + to + 1;
  }
  return batch;
}

/** Reads a log a piece at a time. A last line with no line end was torn by a crash, and was never part of an answer. */
export async function* readLog(path: string, start = 0): AsyncGenerator<LogBatch> {
  const file = await open(path);
  try {
    // One buffer serves every piece: fresh ones pile up by the tens of megabytes before they are collected.
    let room = Buffer.allocUnsafe(256 * 1024);
    for (let position = start; ; ) {
      const { bytesRead } = await file.read(room, 0, room.length, position);
      const batch = parseLines(room.subarray(0, bytesRead), position);
      if (batch.end > position) yield batch;
      else if (bytesRead === room.length) room = Buffer.allocUnsafe(room.length * 4);
      else return;
      position = batch.end;
    }
  } finally {
    await file.close();
  }
}

/** Reads the one line that begins at `offset`. */
export function readEventAt(path: string, offset: number): LoggedEvent | undefined {
  const file = openSync(path, "r");
  try {
    for (let size = 2_048; ; size *= 8) {
      const room = Buffer.allocUnsafe(size);
      const read = room.subarray(0, readSync(file, room, 0, size, offset));
      const end = read.indexOf(lineEnd);
      if (end >= 0) return parseLine(read.toString("utf8", 0, end));
      if (read.length < size) return undefined;
    }
  } finally {
    closeSync(file);
  }
}
