import { atMost } from "../../../api/contract/at-most.ts";
import { PillionError } from "../../../api/contract/errors.ts";
import { limits } from "../../../api/contract/limits.ts";
import { asInUrl, matcher } from "../../../api/contract/matching.ts";
import type { PatchRule } from "../../../api/contract/operations/patches.ts";
import type { PopupState } from "../../popup/protocol.ts";
import type { Grants } from "../grants/grants.ts";
import type { Call } from "../lifetime/call.ts";
import { OneAtATime } from "../lifetime/one-at-a-time.ts";
import { Signal } from "../lifetime/signal.ts";
import type { Link } from "../link/link.ts";
import type { Tabs } from "../tabs/tabs.ts";
import type { Candidate, Claim, Interception, Patch, PatchesPlatform, TabPatches } from "./platform.ts";

export class Patches {
  readonly changed = new Signal();
  readonly applied = new Signal<[patch: Patch, request: Candidate]>();
  private list: (Patch & { pageUrl: string })[] = [];
  private readonly interceptions = new Map<number, Interception>();
  private readonly queues = new Map<number, OneAtATime>();

  constructor(
    private readonly platform: PatchesPlatform,
    private readonly grants: Grants,
    tabs: Tabs,
    link: Link,
  ) {
    link.dropped.on(() => void this.remove(() => true));
    tabs.closed.on((tabId) => void this.remove((patch) => patch.tabId === tabId));
    grants.changed.on(
      () => void this.remove(({ tabId, pageUrl, owner }) => grants.levelAt(tabId, [pageUrl], owner) !== "control"),
    );
  }

  all(): readonly Patch[] {
    return this.list;
  }

  popupRows(titleOf: (tabId: number) => string): PopupState["patches"] {
    return this.list.map(({ id, tabId, rule }) => ({
      id,
      title: titleOf(tabId),
      what: `${rule.action} ${rule.match}`,
    }));
  }

  async add(id: string, rule: PatchRule, pageUrl: string, call: Call): Promise<Patch> {
    const { tabId } = call;
    if (this.list.length >= limits.patches)
      throw new PillionError("too_large", `There are ${limits.patches} patches already.`, "Remove some.");
    call.signal.throwIfAborted();
    const patch: Patch & { pageUrl: string } = {
      id,
      tabId,
      owner: call.agent.id,
      pageUrl,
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

  async remove(which: (patch: Patch & { pageUrl: string }) => boolean): Promise<Patch[]> {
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
    const queue = this.queues.get(tabId) ?? new OneAtATime();
    this.queues.set(tabId, queue);
    return queue.run(step);
  }

  private of(tabId: number): TabPatches {
    return {
      rules: () => this.list.filter((patch) => patch.tabId === tabId).map(({ rule }) => rule),
      find: ({ url, method, places }, redirected) => {
        const patch = this.list.findLast(
          ({ tabId: own, owner, rule, matches, hits, claimed }) =>
            own === tabId &&
            hits + claimed < (rule.times ?? Number.POSITIVE_INFINITY) &&
            (rule.method?.toUpperCase() ?? method) === method &&
            !(redirected && rule.action === "redirect") &&
            matches(url) &&
            this.grants.levelAt(tabId, [places[0] ?? url], owner) === "control",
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
    const hit = (): void => void (settle("hits") && this.applied.emit(patch, request));
    const miss = (why?: string): void => void (settle("missed") && why && patch.notes.add(why));
    return {
      patch,
      hit,
      miss,
      count({ counts, note }) {
        if (counts === "hit") hit();
        else if (counts === "miss") miss(note);
      },
      delay: async () => {
        if (!patch.rule.delayMs) return true;
        const { promise: removed, resolve } = Promise.withResolvers<true>();
        const release = this.changed.on(() => this.all().includes(patch) || resolve(true));
        return !(await atMost(patch.rule.delayMs, removed).finally(release));
      },
    };
  }
}
