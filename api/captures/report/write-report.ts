import { statSync } from "node:fs";
import { PillionError } from "../../contract/errors.ts";
import type { LoggedEvent } from "../../contract/events.ts";
import { limits } from "../../contract/limits.ts";
import type { Report } from "../../contract/report.ts";
import { version } from "../../contract/version.ts";
import type { CaptureView } from "../view.ts";
import { evidenceOf } from "./evidence.ts";
import { inertJson } from "./page.ts";
import { missingFromLog, storedBody } from "./without-secrets.ts";

type Given = Pick<Report, "note" | "screenshot" | "diagnosis" | "leftOut">;

const sizeOf = (value: unknown): number => Buffer.byteLength(inertJson(value)) + 1;
const sentenceBytes = 1_000;

/** The events that fit in `room`: every step and navigation, then the newest of the others. */
function fittingEvents(events: LoggedEvent[], room: number, sizeOfEvent: (event: LoggedEvent) => number) {
  const isStory = ({ type }: LoggedEvent): boolean => type === "step" || type === "navigation";
  const kept: LoggedEvent[] = [];
  let left = room;
  for (const group of [events.filter(isStory), events.filter((event) => !isStory(event))])
    for (const event of group.reverse()) {
      const size = sizeOfEvent(event);
      if (size > left) break;
      left -= size;
      kept.push(event);
    }
  return { events: kept.sort((a, b) => a.seq - b.seq), left };
}

/** A capture that holds no secrets, as one HTML file of at most `maxBytes`. */
export async function writeReport(
  capture: CaptureView,
  given: Given,
  [before, after]: [string, string],
  maxBytes = limits.reportBytes,
): Promise<string> {
  const toFit = `to keep the report under ${maxBytes / 1e6} MB`;
  const truncated = `left out, ${toFit}`;
  const all: LoggedEvent[] = [];
  const sieve = capture.sieve();
  const damaged = await capture.read((event) => all.push(event), sieve);
  const { browser, ...info } = capture.info;
  const report: Report = {
    ...{ format: 1, pillion: version, info, browser, ...given },
    leftOut: [...given.leftOut, ...missingFromLog(sieve.withheld.events, damaged)],
    ...{ evidence: evidenceOf(capture), events: [], bodies: {} },
  };
  const room = maxBytes - Buffer.byteLength(before + after) - sizeOf(report) - sentenceBytes;
  if (room < 0)
    throw new PillionError("too_large", "The report is too large even with no events.", "Leave out the screenshot.");

  // An event with a body is counted with its entry in `bodies`, and with the words that say if that is left out.
  const { events, left } = fittingEvents(
    all,
    room,
    (event) => sizeOf(event) + ("body" in event ? sizeOf({ truncated, [event.seq]: "" }) : 0),
  );
  report.events = events;
  const lost = all.length - events.length;
  if (lost > 0) report.leftOut.push(`The oldest events are left out, ${toFit}: ${lost} of ${all.length}.`);

  const bodies = events.flatMap((event) => {
    if (!("body" in event) || !event.body) return [];
    const size = statSync(capture.bodyPath(event.seq), { throwIfNoEntry: false })?.size ?? 0;
    return { seq: event.seq, body: event.body, chars: 4 * Math.ceil(size / 3) };
  });
  let [used, dropped] = [0, 0];
  for (const { seq, body, chars } of bodies.sort((a, b) => a.chars - b.chars)) {
    used += chars;
    report.bodies[seq] = used <= left ? (await storedBody(capture, seq)).toString("base64") : "";
    if (used <= left) continue;
    body.truncated = truncated;
    dropped++;
  }
  if (dropped > 0) report.leftOut.push(`The largest bodies are left out, ${toFit}: ${dropped} of ${bodies.length}.`);
  return before + inertJson(report) + after;
}
