import { PillionError } from "../../../api/contract/errors.ts";
import { limits } from "../../../api/contract/limits.ts";
import { asInUrl, matcher } from "../../../api/contract/matching.ts";
import type { PatchRule } from "../../../api/contract/operations/patches.ts";
import type { Grants } from "../grants/grants.ts";
import type { Call } from "../lifetime/call.ts";
import { releaseAll, Signal } from "../lifetime/signal.ts";
import type { Interception, Platform, SeenRequest } from "../platform.ts";
import type { Tabs } from "../tabs/tabs.ts";

export interface Patch {
  id: string;
  tabId: number;
  owner: string;
  rule: PatchRule;
  matches(url: string): boolean;
  hits: number;
  missed: number;
  /** Requests that are on their way to becoming one or the other. */
  claimed: number;
  /** Why requests were missed. */
  notes: Set<string>;
}

export type Candidate = Pick<SeenRequest, "url" | "method" | "places">;

/** A request that a patch has taken on. The first of `hit` and `miss` counts. */
export interface Claim {
  patch: Patch;
  hit(): void;
  miss(why?: string): void;
  /** Waits out the patch's delay. Gives false if the patch was removed meanwhile. */
  delay(): Promise<boolean>;
}

/** One tab's patches, as the platform that applies them sees them. */
export interface TabPatches {
  rules(): PatchRule[];
  /** The patch for this request. `redirected` says that a patch has sent it here, so that none may do so again. */
  find(request: Candidate, redirected: boolean): Patch | undefined;
  claim(patch: Patch, request: Candidate): Claim;
  /** Says something of every patch, in its listing. */
  note(text: string): void;
}

export class Patches {
  readonly changed = new Signal();
  readonly applied = new Signal<[patch: Patch, request: Candidate]>();
  private list: Patch[] = [];
  private readonly interceptions = new Map<number, Interception>();
  private readonly queues = new Map<number, Promise<unknown>>();

  constructor(
    private readonly platform: Platform,
    private readonly grants: Grants,
    tabs: Tabs,
  ) {
    tabs.closed.on((tabId) => void this.remove((patch) => patch.tabId === tabId));
    grants.changed.on(
      () => void this.remove(({ tabId }) => grants.settings.level !== "control" || !grants.covers(tabId)),
    );
  }

  all(): readonly Patch[] {
    return this.list;
  }

  async add(id: string, tabId: number, rule: PatchRule, call: Call): Promise<Patch> {
    if (this.list.length >= limits.patches)
      throw new PillionError("too_large", `There are ${limits.patches} patches already.`, "Remove some.");
    call.signal.throwIfAborted();
    const patch: Patch = {
      id,
      tabId,
      owner: call.agent.id,
      rule,
      matches: matcher(asInUrl(rule.match)),
      hits: 0,
      missed: 0,
      claimed: 0,
      notes: new Set(),
    };
    this.list.push(patch);
    try {
      await call.within(this.sync(tabId, call));
    } catch (error) {
      void this.remove((each) => each === patch);
      throw error;
    }
    this.changed.emit();
    return patch;
  }

  async remove(which: (patch: Patch) => boolean): Promise<Patch[]> {
    const removed = this.list.filter(which);
    if (removed.length === 0) return [];
    this.list = this.list.filter((patch) => !removed.includes(patch));
    this.changed.emit();
    await Promise.all([...new Set(removed.map(({ tabId }) => tabId))].map((tabId) => this.sync(tabId)));
    return removed;
  }

  /** Brings the platform in line with a tab's patches, one change at a time. */
  private sync(tabId: number, call?: Call): Promise<void> {
    const step = async (): Promise<void> => {
      const patches = this.of(tabId);
      const running = this.interceptions.get(tabId);
      if (patches.rules().length === 0) {
        this.interceptions.delete(tabId);
        await running?.stop();
      } else if (running) await running.update();
      else if (call) this.interceptions.set(tabId, await this.platform.intercept(tabId, patches, call));
    };
    const done = (this.queues.get(tabId) ?? Promise.resolve()).then(step, step);
    this.queues.set(tabId, done);
    return done;
  }

  private of(tabId: number): TabPatches {
    return {
      rules: () => this.list.filter((patch) => patch.tabId === tabId).map(({ rule }) => rule),
      find: ({ url, method, places }, redirected) => {
        const patch = this.list.findLast(
          ({ tabId: own, rule, matches, hits, claimed }) =>
            own === tabId &&
            hits + claimed < (rule.times ?? Number.POSITIVE_INFINITY) &&
            (rule.method?.toUpperCase() ?? method) === method &&
            !(redirected && rule.action === "redirect") &&
            matches(url),
        );
        const target = patch?.rule.redirectUrl;
        const allowed =
          patch &&
          this.grants.reaches(tabId, [...places, url]) &&
          (!target || this.grants.reaches(tabId, [...places, target]));
        return allowed ? patch : undefined;
      },
      claim: (patch, request) => this.claim(patch, request),
      note: (text) => {
        for (const patch of this.list) if (patch.tabId === tabId) patch.notes.add(text);
      },
    };
  }

  private claim(patch: Patch, request: Candidate): Claim {
    let open = true;
    patch.claimed++;
    const settle = (count: "hits" | "missed"): boolean => {
      if (!open) return false;
      open = false;
      patch.claimed--;
      patch[count]++;
      return true;
    };
    return {
      patch,
      hit: () => void (settle("hits") && this.applied.emit(patch, request)),
      miss: (why) => void (settle("missed") && why && patch.notes.add(why)),
      delay: async () => {
        if (!patch.rule.delayMs) return true;
        const { promise, resolve } = Promise.withResolvers<boolean>();
        const timer = setTimeout(resolve, patch.rule.delayMs, true);
        const release = this.changed.on(() => this.list.includes(patch) || resolve(false));
        return promise.finally(releaseAll(release, () => clearTimeout(timer)));
      },
    };
  }
}
