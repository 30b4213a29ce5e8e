import { PillionError } from "../../contract/errors.ts";
import type { Event } from "../../contract/events.ts";
import type { Report } from "../../contract/report.ts";

/** An event, with the body that it describes. */
export interface Imported {
  event: Event;
  data?: Buffer | undefined;
}

/** What a reader has learnt of its file by the time that it ends. */
export interface Provenance {
  /** The program that wrote it. */
  from: string;
  /** What it lacks. A diagnosis repeats these as its blind spots. */
  notes: string[];
  /** What a report has besides its events. */
  report?: Pick<Report, "info" | "browser" | "note" | "screenshot" | "evidence">;
}

/** Turns one kind of file into groups of events, not yet redacted. Groups are stored in the order of their first times. */
export type Reader = (chunks: AsyncIterable<Uint8Array>, provenance: Provenance) => AsyncIterable<Imported[]>;

export function unreadable(why: string, hint = "Save the HAR again, unzipped and in UTF-8."): PillionError {
  return new PillionError("invalid_request", `${why} Nothing was imported.`, hint);
}

export function tooLarge(what: string, maxBytes: number): PillionError {
  return new PillionError(
    "too_large",
    `${what} is over the limit of ${maxBytes / 1e6} MB. Nothing was imported.`,
    "Save a HAR of fewer requests, or one without their content.",
  );
}
