import type { KnownSecrets } from "../../contract/redaction/known-secrets.ts";
import { redactBody, redactUrl, redactValue } from "../../contract/redaction/redact.ts";
import type { Evidence } from "../../contract/report.ts";
import type { Capture } from "../capture.ts";
import { redactImported } from "../import/file-secrets.ts";
import type { CaptureView } from "../view.ts";
import { readExtra, saveExtra } from "./extras.ts";

export function evidenceOf(capture: CaptureView): Evidence {
  const isOpen = (source: string): boolean => capture.sieve().passes({ type: "exception", time: 0, text: "", source });
  const frames = Object.entries(readExtra(capture, "frames") ?? {}).filter(([place]) => isOpen(place));
  return { before: capture.readBefore(), inspection: capture.readInspection(), frames: Object.fromEntries(frames) };
}

/** Stores evidence with a capture, redacted. */
export function saveEvidence(capture: Capture, { before, inspection, frames }: Evidence, known: KnownSecrets): void {
  if (before)
    capture.saveBefore({
      ...redactValue({ coverage: before.coverage }, known),
      events: before.events.map((event) => redactImported({ event }, known).event),
    });
  if (inspection) capture.saveInspection(redactValue(inspection, known));
  const clean = Object.entries(frames).map(([place, { code, ...traced }]) => [
    place.replace(/^.*(?=:\d+:\d+$)/, (url) => redactUrl(url, known)),
    { ...redactValue(traced, known), code: code && redactBody(code, "text/javascript", known).text },
  ]);
  if (clean.length > 0) saveExtra(capture, "frames", Object.fromEntries(clean));
}
