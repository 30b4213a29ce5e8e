import type { PatchInfo } from "../../../api/contract/operations/patches.ts";
import type { PatchDecision } from "../../rules/patch-decision.ts";
import type { MatchedRequest, Outcome, Rule } from "../../rules/patch-match.ts";
import type { Places } from "../../rules/reach.ts";
import type { Call } from "../lifetime/call.ts";

export interface PatchesPlatform {
  /** Resolves once the tab's next request will be put to `patches`. */
  intercept(tabId: number, patches: TabPatches, call: Call | undefined): Promise<Interception>;
  /** Takes over the patches that were there before the background restarted. `intercept` follows, with no call. */
  resumePatches?(tabs: Map<number, TabPatches>): Promise<void>;
  /** What of a patch this browser cannot apply, and to which requests. */
  patchLimits(rule: Rule): string[];
}

export interface Interception {
  /** The tab's patches have changed. */
  update(): Promise<void>;
  stop(): Promise<void>;
}

export interface Patch {
  id: string;
  tabId: number;
  owner: string;
  /** Where the tab was when it was added. */
  pageUrl: string;
  /** A newer patch has a higher number. */
  order: number;
  /** The start of the bridge that it was added under. */
  session: string;
  rule: Rule;
  matches(url: string): boolean;
  hits: number;
  missed: number;
  /** Requests that are on their way to becoming one or the other. */
  claimed: number;
  /** Why requests were missed. */
  notes: Set<string>;
  /** The entries of its replay that have had their turn. */
  used: number[];
  misses: NonNullable<PatchInfo["replay"]>["misses"];
}

/** A patch as it applies to one request. */
export interface Match extends Outcome {
  id: string;
  patch: Patch;
}

/** A request that a patch may apply to. `places` are the documents that it comes from. */
export interface Candidate extends MatchedRequest {
  places: Places;
}

/** A request that a patch has taken on. The first of `hit` and `miss` counts. */
export interface Claim {
  patch: Match;
  hit(): void;
  miss(why?: string): void;
  /** Counts it as the decision says, unless that is left for later. */
  count(decision: PatchDecision): void;
  /** Waits out the patch's delay. Gives false if the patch was removed meanwhile. */
  delay(): Promise<boolean>;
}

/** One tab's patches, as the platform that applies them sees them. */
export interface TabPatches {
  rules(): Rule[];
  /** The patch for this request. `redirected` says that a patch has sent it here, so that none may do so again. */
  find(request: Candidate, redirected: boolean): Match | undefined;
  claim(patch: Match, request: Candidate): Claim;
  /** The host of the patched page, which its shared workers and service worker have too. */
  host(): string;
  /** Whether every one of the patches is in force on this page. */
  applyOn(pageUrl: string): boolean;
  /** The rules that decide whether a request which cannot be held is cancelled, oldest first. An `edit` lets it go. */
  fence(): Rule[];
  /** Whether those rules cancel this request. If so it is counted, and `why` is said where it was not to be dropped. */
  cancel(request: Omit<Candidate, "places">, why: string): boolean;
  /** Says something of every patch, in its listing. */
  note(text: (rule: Rule) => string): void;
}
