import type { LoggedEvent } from "./events.ts";
import type { Recollection } from "./link/calls.ts";
import type { CaptureInfo } from "./operations/captures.ts";
import type { Diagnosis } from "./operations/diagnosis.ts";
import type { Inspection } from "./page-state.ts";
import type { Traced } from "./source-maps/positions.ts";

/** What a diagnosis reads besides events. With it, an imported report is diagnosed as its capture was. */
export interface Evidence {
  before?: Recollection | undefined;
  inspection?: Inspection | undefined;
  frames: Record<string, Traced>;
}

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
  evidence: Evidence;
  events: LoggedEvent[];
  /** In base64, by the `seq` of the event that describes each. */
  bodies: Record<string, string>;
}
