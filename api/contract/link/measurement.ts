import type { Profile } from "../operations/profile.ts";

/** The time that one function, which the browser called, kept the page busy. Without a `url`, it is layout. */
export interface LongTask {
  url?: string | undefined;
  name?: string | undefined;
  /** What called it, such as `BUTTON#buy.onclick`. */
  invoker?: string | undefined;
  ms: number;
  count: number;
  /** Where most of that time went, if a trace tells. */
  stack?: string | undefined;
}

export interface TimedRequest {
  url: string;
  ms: number;
  /** Until the answer's first byte. Another origin may keep this and `bytes` from the page. */
  waitMs: number | undefined;
  bytes: number | undefined;
  blocksRendering: boolean;
}

/** What a document's own performance entries say. */
export interface Timings extends Pick<Profile, "url" | "vitals" | "absent" | "culprits" | "notes"> {
  tasks: LongTask[];
  /** Without `pixels`, most of the movement was of something inside the element, or of something now gone. */
  shifts: { element: string | undefined; score: number; pixels: number | undefined; atMs: number }[];
  requests: TimedRequest[];
}

export interface Measurement extends Timings {
  /** `origins` are those that the JSON names. */
  trace?: { json: string; origins: string[] } | undefined;
}
