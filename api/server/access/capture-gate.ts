import { EventEmitter } from "node:events";
import type { Capture } from "../../captures/capture.ts";
import type { CaptureStore } from "../../captures/store.ts";
import { type CaptureView, viewWithout } from "../../captures/view.ts";
import { PillionError } from "../../contract/errors.ts";
import { isBlocked } from "../../contract/sites.ts";
import type { Caller } from "./callers.ts";

/** What a browser last said: the sites that it blocks while it is on, or that it is not on. */
export type Stance = readonly string[] | "off";

const userMay = "The user can still read it with the command line, and you can delete it if it is yours.";

const wasOn = ({ info, pages }: Capture, sites: readonly string[]): boolean =>
  [info.url, ...pages].some((page) => isBlocked(page, sites));

/**
 * Closes stored captures to named tokens as their browsers' grants change.
 * Stances are not stored: one may change while no bridge runs, so a browser that has not been heard counts as off.
 */
export class CaptureGate {
  private readonly stances = new Map<string, Stance>();
  /** What each browser blocked when it was last on. */
  private readonly lastBlocked = new Map<string, readonly string[]>();
  private readonly changes = new EventEmitter<{ changed: [] }>().setMaxListeners(0);

  constructor(
    private readonly store: CaptureStore,
    private readonly pairings: { find(id: string): unknown; isLaunched(id: string): boolean },
  ) {}

  note(pairing: { id: string; pairedAt: string }, stance: Stance): void {
    if (!this.pairings.isLaunched(pairing.id)) for (const capture of this.store.all()) capture.claimFor(pairing);
    this.stances.set(pairing.id, stance);
    if (stance !== "off") this.lastBlocked.set(pairing.id, stance);
    this.changes.emit("changed");
  }

  /** A launched browser's pairing ends with the bridge, so what it left open would otherwise close for good. */
  releaseLaunched(): void {
    for (const capture of this.store.all()) {
      const { pairings } = capture;
      const wasLaunched = pairings.length > 0 && pairings.every((id) => this.pairings.isLaunched(id));
      if (wasLaunched && !this.closure(capture) && this.blockedFor(capture).length === 0) capture.release();
    }
  }

  /** The pairings whose browsers have been heard since the bridge started. */
  heard(): string[] {
    return [...this.stances.keys()].filter((id) => this.pairings.find(id));
  }

  /** Why the capture is closed to this caller, if it is. */
  refusal(capture: Capture, caller: Caller): PillionError | undefined {
    return caller.scope === "session" ? undefined : this.closure(capture);
  }

  view(capture: Capture, caller: Caller): CaptureView {
    const refusal = this.refusal(capture, caller);
    if (refusal) throw refusal;
    return caller.scope === "session" ? capture : viewWithout(capture, this.blockedFor(capture));
  }

  /** For a file that is made to be sent to others. It holds nothing of a blocked site, whoever asks for it. */
  viewToSend(capture: Capture): CaptureView {
    const blocked = this.blockedFor(capture);
    if (!wasOn(capture, blocked)) return viewWithout(capture, blocked);
    throw new PillionError(
      "site_not_allowed",
      `The tab of capture ${capture.info.id} was on a site that is now blocked, and a report is made to be sent to others.`,
      "Unblock the site in the popup, or record the bug again.",
    );
  }

  /** Calls `cut` when the caller may see less of the capture than now. Gives the function that ends the watch. */
  watch(capture: Capture, caller: Caller, cut: (why: PillionError) => void): () => void {
    if (caller.scope === "session") return () => {};
    const before = this.blockedFor(capture);
    const check = (): void => {
      const refusal = this.closure(capture);
      if (refusal) cut(refusal);
      else if (this.blockedFor(capture).some((site) => !before.includes(site)))
        cut(new PillionError("site_not_allowed", "The user has blocked a site.", "Ask again for what is still open."));
    };
    this.changes.on("changed", check);
    return () => this.changes.off("changed", check);
  }

  private blockedFor({ pairings }: Capture): string[] {
    return pairings.flatMap((id) => this.lastBlocked.get(id) ?? []);
  }

  private closure(capture: Capture): PillionError | undefined {
    const closed = (code: "denied" | "site_not_allowed", why: string, next: string): PillionError =>
      new PillionError(code, `Capture ${capture.info.id} is closed: ${why}.`, `${next} ${userMay}`);
    for (const id of capture.pairings) {
      if (!this.pairings.find(id)) return closed("denied", "its browser is no longer paired", "Start a new capture.");
      const stance = this.stances.get(id);
      const reopening = "It opens when that browser is connected and switched on.";
      if (!stance) return closed("denied", "its browser has not connected since the bridge started", reopening);
      if (stance === "off") return closed("denied", "the user switched pillion off in its browser", reopening);
    }
    return wasOn(capture, this.blockedFor(capture))
      ? closed("site_not_allowed", "the user has blocked a site that its tab was on", "Only the user can unblock it.")
      : undefined;
  }
}
