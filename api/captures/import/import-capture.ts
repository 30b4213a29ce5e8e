import { setImmediate } from "node:timers/promises";
import { PillionError, toFailure } from "../../contract/errors.ts";
import { limits } from "../../contract/limits.ts";
import type { Output } from "../../contract/operations.ts";
import { shorten } from "../../contract/paging.ts";
import type { KnownSecrets } from "../../contract/redaction/known-secrets.ts";
import { redact, redactValue } from "../../contract/redaction/redact.ts";
import type { Capture } from "../capture.ts";
import { notInspected } from "../diagnosis/diagnose.ts";
import { saveEvidence } from "../report/evidence.ts";
import { saveExtra } from "../report/extras.ts";
import type { CaptureStore } from "../store.ts";
import { FileSecrets, redactImported } from "./file-secrets.ts";
import { readHar } from "./har-reader.ts";
import { type Imported, type Provenance, tooLarge } from "./reader.ts";
import { readReport } from "./report-reader.ts";
import { Spool } from "./spool.ts";

type Chunks = AsyncIterable<Uint8Array> | Uint8Array[];

interface Importer {
  owner: string;
  /** The pairings whose Off and Block the capture is to follow. */
  pairings(): string[];
  signal: AbortSignal;
}

async function* limited(chunks: Chunks, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of chunks) {
    signal.throwIfAborted();
    size += chunk.length;
    if (size > limits.importBytes) throw tooLarge("The file", limits.importBytes);
    yield chunk;
  }
}

/** A client that is cut off while sending may never read the answer. */
async function drain(chunks: Chunks): Promise<void> {
  for await (const _ of chunks);
}

/** A report is HTML, and a HAR is JSON. */
async function* readEither(chunks: AsyncGenerator<Uint8Array>, provenance: Provenance): AsyncGenerator<Imported[]> {
  const { value: first = new Uint8Array() } = await chunks.next();
  async function* whole(): AsyncGenerator<Uint8Array> {
    yield first;
    yield* chunks;
  }
  const isHtml = /^\s*</.test(new TextDecoder().decode(first.subarray(0, 1_000)));
  try {
    yield* (isHtml ? readReport : readHar)(whole(), provenance);
  } finally {
    // A fault in the first chunk would leave the body locked, so that its rest could not be drained.
    await chunks.return(undefined);
  }
}

/** Gives a capture what its report had besides events. */
function restore(
  capture: Capture,
  report: NonNullable<Provenance["report"]>,
  notes: string[],
  known: KnownSecrets,
): void {
  const { browser, note, screenshot, evidence } = report;
  const { url, startedAt, stoppedAt = capture.info.stoppedAt, stopReason = "requested", bodies } = report.info;
  const inspection = evidence.inspection ?? notInspected;
  saveEvidence(capture, { ...evidence, inspection: { ...inspection, notes: [...inspection.notes, ...notes] } }, known);
  saveExtra(capture, "report", { note: note && redact(note, known), screenshot });
  Object.assign(capture.info, redactValue({ url, browser }, known), { startedAt, stoppedAt, stopReason, bodies });
  capture.save();
}

/** Reads the whole file before it stores any of it, since a secret at its end may also stand at its start. */
export async function importCapture(
  { size, chunks }: { size: number; chunks: Chunks },
  store: CaptureStore,
  { owner, pairings, signal }: Importer,
): Promise<Output<"import_capture">> {
  if (size > limits.importBytes) throw tooLarge("The file", limits.importBytes);
  const provenance: Provenance = { from: "unknown", notes: [] };
  const secrets = new FileSecrets();
  const spool = new Spool(store.folder);
  let capture: Capture | undefined;
  try {
    for await (const group of readEither(limited(chunks, signal), provenance)) {
      for (const each of group) secrets.learn(each);
      spool.add(group, provenance.report && 0);
    }
    if (secrets.overflowed)
      provenance.notes.push("It has so many secrets that the later ones were redacted only by name and shape.");
    const known = secrets.known();
    const notes = provenance.notes.map((note) => shorten(redact(note, known), limits.evidenceChars));
    capture = store.create(owner, { secrets: false, bodies: "all" });
    capture.info.imported = { at: capture.info.startedAt, from: shorten(redact(provenance.from, known), 80) };
    capture.pairings = pairings();
    capture.saveInspection({ notes });
    await fill(capture, spool, known, signal);
    if (provenance.report) restore(capture, provenance.report, notes, known);
    return { ...capture.info, notes };
  } catch (error) {
    capture?.stop("requested");
    if (capture) store.delete([capture.info.id]);
    if (toFailure(error).code === "invalid_request") await drain(limited(chunks, signal)).catch(() => {});
    throw error;
  } finally {
    spool.close();
  }
}

async function fill(capture: Capture, spool: Spool, known: KnownSecrets, signal: AbortSignal): Promise<void> {
  const { info } = capture;
  let [first, last, firstUrl] = [Number.POSITIVE_INFINITY, 0, ""];
  for (const group of spool.oldestFirst()) {
    const clean = group.map((each) => redactImported(each, known));
    for (const { event } of clean) {
      [first, last] = [Math.min(first, event.time), Math.max(last, event.time)];
      if (event.type !== "request") continue;
      firstUrl ||= event.url;
      if (event.resourceType === "document") info.url ||= event.url;
    }
    capture.append(clean);
    if (info.state === "stopped") break;
    await setImmediate();
    signal.throwIfAborted();
  }
  Object.assign(info, { url: info.url || firstUrl, startedAt: new Date(Math.min(first, last)).toISOString() });
  capture.stop("requested", new Date(last));
  if (info.stopReason === "size_limit") throw tooLarge("The capture that it makes", limits.captureBytes);
  if (info.stopReason !== "requested")
    throw new PillionError(
      "storage_failed",
      "The capture could not be written. Nothing was imported.",
      "Check that the disk has room.",
    );
}
