import { readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { PillionError } from "../../contract/errors.ts";
import type { Measurement } from "../../contract/link/measurement.ts";
import type { Profile } from "../../contract/operations/profile.ts";
import { privateFile, readJson, storageFailure, writeJson } from "../../home/files.ts";
import type { Capture } from "../capture.ts";
import type { CaptureView } from "../view.ts";

interface Stored {
  profile: Profile;
  /** Absent when there is no trace. */
  traceOrigins?: string[] | undefined;
}

const pathOf = ({ logPath }: CaptureView, name: "profile" | "trace"): string => join(dirname(logPath), `${name}.json`);

export async function saveProfile(capture: Capture, profile: Profile, trace: Measurement["trace"]): Promise<void> {
  if (trace) {
    const path = pathOf(capture, "trace");
    await writeFile(path, trace.json, privateFile).catch((error) => Promise.reject(storageFailure(path, error)));
    capture.info.bytes += Buffer.byteLength(trace.json);
    capture.save();
  }
  writeJson(pathOf(capture, "profile"), { profile, traceOrigins: trace?.origins } satisfies Stored);
}

function read(capture: CaptureView): Stored {
  const stored = readJson(pathOf(capture, "profile")) as Stored | undefined;
  if (stored) return stored;
  throw new PillionError(
    "not_found",
    `Capture ${capture.info.id} has no profile.`,
    "`pillion profile --reload` makes a capture that has one.",
  );
}

/** Whether a text names no site that has been blocked since. */
function isOpen(capture: CaptureView, text: string | undefined): boolean {
  return capture.sieve().passes({ type: "exception", time: 0, text: "", stack: text });
}

export function readProfile(capture: CaptureView): Profile {
  const { profile } = read(capture);
  const findings = profile.findings.filter(({ url, stack }) => isOpen(capture, `${url}\n${stack}`));
  const withheld = profile.findings.length - findings.length;
  const { lcp } = profile.culprits;
  return {
    ...profile,
    findings,
    total: profile.total - withheld,
    culprits: isOpen(capture, lcp?.url) ? profile.culprits : { ...profile.culprits, lcp: { element: lcp?.element } },
    notes: withheld ? [...profile.notes, `Findings of blocked sites left out: ${withheld}.`] : profile.notes,
  };
}

export async function readTrace(capture: CaptureView): Promise<Uint8Array> {
  const { profile, traceOrigins } = read(capture);
  if (!traceOrigins)
    throw new PillionError(
      "not_found",
      `Capture ${capture.info.id} has no trace: ${profile.absent.trace}.`,
      "On Chromium, `profile` stores one with `reload` or `durationMs`.",
    );
  if (!isOpen(capture, traceOrigins.join("\n")))
    throw new PillionError("site_not_allowed", "The trace names a site that is now blocked.", "Profile the tab again.");
  const path = pathOf(capture, "trace");
  return readFile(path).catch((error) => Promise.reject(storageFailure(path, error)));
}
