import type { FilterRules } from "../captures/diagnosis/filter-rules/filter-rules.ts";
import type { CaptureStore } from "../captures/store.ts";
import type { CleanOrder } from "../contract/link/clean-order.ts";
import type { Activity } from "./access/activity.ts";
import type { Callers } from "./access/callers.ts";
import type { CaptureGate } from "./access/capture-gate.ts";
import type { Browsers } from "./link/browsers.ts";
import type { Pairings } from "./link/pairings.ts";
import type { Recordings } from "./recordings.ts";
import type { Wallet } from "./wallet.ts";

/** The `--allow-host` names and `--allow-origin` origins. */
export interface Allowed {
  allowHosts: string[];
  allowOrigins: string[];
}

export interface CleanBrowsers {
  /** Runs `work` with a bridge that has one throwaway browser, and then ends both. It throws at once if too many run. */
  use<Result>(order: CleanOrder, signal: AbortSignal, work: (own: Bridge) => Promise<Result>): Promise<Result>;
}

/** One running bridge, as its routes and handlers see it. */
export interface Bridge extends Allowed {
  token: string;
  /** The folder of its own files. */
  home: string;
  /** Names this run of the bridge. */
  session: string;
  /** `host:port`, as an extension dials it. */
  address: string;
  wallet: Wallet | undefined;
  /** The `--source-maps` folder. */
  sourceMaps?: string | undefined;
  cleanBrowsers?: CleanBrowsers;
  callers: Callers;
  activity: Activity;
  pairings: Pairings;
  browsers: Browsers;
  captures: CaptureStore;
  gate: CaptureGate;
  filterRules: FilterRules;
  recordings: Recordings;
  /** Tells the user, in the terminal. */
  announce(line: string): void;
  stop(): Promise<void>;
}
