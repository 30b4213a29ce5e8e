import { readFile } from "node:fs/promises";
import { PillionError } from "../../contract/errors.ts";
import type { LoggedEvent } from "../../contract/events.ts";
import type { KnownSecrets } from "../../contract/redaction/known-secrets.ts";
import { redactUrl } from "../../contract/redaction/redact.ts";
import { storageFailure } from "../../home/files.ts";
import type { Capture } from "../capture.ts";
import { FileSecrets, redactImported } from "../import/file-secrets.ts";
import type { Imported } from "../import/reader.ts";
import { Sieve } from "../sieve.ts";
import type { CaptureView } from "../view.ts";
import { evidenceOf, saveEvidence } from "./evidence.ts";
import { readExtra } from "./extras.ts";

export function storedBody(capture: CaptureView, seq: number): Promise<Buffer> {
  const path = capture.bodyPath(seq);
  return readFile(path).catch((error) => Promise.reject(storageFailure(path, error)));
}

/**
 * Fills `copy` with a capture that kept secrets, redacted. The report's diagnosis is made from the copy, since a
 * diagnosis cuts what it quotes, and half of a secret is not recognised.
 */
export async function copyWithoutSecrets(
  from: CaptureView,
  copy: Capture,
  signal: AbortSignal,
): Promise<{ known: KnownSecrets; leftOut: string[] }> {
  const events: LoggedEvent[] = [];
  // A secret that was sent to a blocked site may stand elsewhere too, so secrets are learned from every event.
  const damaged = await from.read((event) => events.push(event), new Sieve());
  const withBody = async ({ seq, ...event }: LoggedEvent): Promise<Imported> => {
    signal.throwIfAborted();
    return { event, data: "body" in event && event.body ? await storedBody(from, seq) : undefined };
  };
  const secrets = new FileSecrets();
  for (const event of events) secrets.learn(event.type === "response_body" ? { event } : await withBody(event));
  if (secrets.overflowed)
    throw new PillionError("too_large", "The capture has too many secrets to redact.", "Record it without `secrets`.");
  const known = secrets.known(readExtra(from, "fields"));
  const sieve = from.sieve();
  for (const event of events) if (sieve.passes(event)) copy.append([redactImported(await withBody(event), known)]);
  if (copy.info.state === "stopped")
    throw new PillionError("storage_failed", "The redacted copy could not be written.", "Check the disk for room.");

  const leftOut = missingFromLog(sieve.withheld.events, damaged);
  const evidence = evidenceOf(from);
  evidence.inspection?.notes.push(...leftOut);
  saveEvidence(copy, evidence, known);
  const { counts, bytes } = copy.info;
  copy.stop("requested");
  Object.assign(copy.info, { stopReason: undefined, stoppedAt: undefined }, from.info, { counts, bytes });
  Object.assign(copy.info, { url: redactUrl(from.info.url, known), secrets: false });
  return { known, leftOut };
}

export function missingFromLog(withheld: number, damaged: number): string[] {
  return [
    withheld > 0 && `Events of blocked sites left out: ${withheld}.`,
    damaged > 0 && `Lines of the capture's log that could not be read: ${damaged}.`,
  ].filter((sentence) => sentence !== false);
}
