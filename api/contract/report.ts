import type { LoggedEvent } from "./events.ts";
import type { CaptureInfo } from "./operations/captures.ts";
import type { Diagnosis } from "./operations/diagnosis.ts";

/** What a report holds, as JSON in its `<script id="pillion-report">`. */
export interface Report {
  format: 1;
  /** The version of pillion that wrote it. */
  pillion: string;
  info: CaptureInfo;
  note?: string | undefined;
  browser?: { name: string; version: string } | undefined;
  /** A `data:` URL. It is not redacted. */
  screenshot?: string | undefined;
  diagnosis: Diagnosis;
  /** What the capture has and the report has not, a sentence each. */
  leftOut: string[];
  events: LoggedEvent[];
  /** In base64, by the `seq` of the event that describes each. */
  bodies: Record<string, string>;
}
