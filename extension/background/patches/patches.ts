import { atMost } from "../../../api/contract/at-most.ts";
import { PillionError } from "../../../api/contract/errors.ts";
import { limits } from "../../../api/contract/limits.ts";
import { asInUrl, matcher } from "../../../api/contract/matching.ts";
import type { PatchRule } from "../../../api/contract/operations/patches.ts";
import type { PopupState } from "../../popup/protocol.ts";
import { hostIn } from "../../rules/hosts.ts";
import { isBlocked } from "../../rules/reach.ts";
import type { Grants } from "../grants/grants.ts";
import type { Call } from "../lifetime/call.ts";
import { OneAtATime } from "../lifetime/one-at-a-time.ts";
import { Signal } from "../lifetime/signal.ts";
import type { Link } from "../link/link.ts";
import type { Tabs } from "../tabs/tabs.ts";
import { forgetPatches, savePatch, saveState, storedPatches } from "./patch-store.ts";
import type { Candidate, Claim, Interception, Patch, PatchesPlatform, TabPatches } from "./platform.ts";

const isUsedUp = ({ rule, hits, claimed }: Patch): boolean =>
  hits + claimed >= (rule.times ?? Number.POSITIVE_INFINITY);

const applies = ({ rule, matches }: Patch, { url, method }: Omit<Candidate, "places">): boolean =>
  (rule.method?.toUpperCase() ?? method) === method && matches(url);

export class Patches {
  readonly changed = new Signal();
  readonly applied = new Signal<[patch: Patch, request: Candidate]>();
  private list: Patch[] = [];
  private session = "";
  private readonly interceptions = new Map<number, Interception>();
  private readonly queues = new Map<number, OneAtATime>();

  constructor(
    private readonly platform: PatchesPlatform,
    private readonly grants: Grants,
    tabs: Tabs,
    link: Link,
  ) {
    // A patch outlasts a dropped link, or its requests would reach the server just when nobody is watching.
    link.goodbye.on(() => void this.remove(() => true));
    link.welcomed.on(({ session }) => {
      this.session = session;
      void this.remove((patch) => patch.session !== session);
    });
    link.goodTokens.on((ids) => void this.remove(({ owner }) => !ids.includes(owner)));
    tabs.closed.on((tabId) => void this.remove((patch) => patch.tabId === tabId));
    grants.changed.on(
      () =>
        void this.remove(
          ({ tabId, pageUrl, owner }) => !grants.settings.on || grants.levelAt(tabId, [pageUrl], owner) !== "control",
        ),
    );
  }

  /** Takes over the patches that were there before the background restarted. It must end before the link is dialled. */
  async resume(): Promise<void> {
    this.list = await storedPatches();
    const tabIds = [...new Set(this.list.map(({ tabId }) => tabId))];
    await this.platform.resumePatches?.(new Map(tabIds.map((tabId) => [tabId, this.of(tabId)])));
    await Promise.all(tabIds.map((tabId) => this.sync(tabId, "resumed")));
    const open = await chrome.tabs.query({});
    await this.remove(({ tabId }) => !open.some(({ id }) => id === tabId));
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
    const patch: Patch = {
      id,
      tabId,
      owner: call.agent.id,
      pageUrl,
      order: (this.list.at(-1)?.order ?? 0) + 1,
      session: this.session,
      rule,
      matches: matcher(asInUrl(rule.match)),
      hits: 0,
      missed: 0,
      claimed: 0,
      notes: new Set(),
    };
    this.list.push(patch);
    try {
      await call.within(Promise.all([savePatch(patch), this.sync(tabId, call)]));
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
    void forgetPatches(removed);
    await Promise.all([...new Set(removed.map(({ tabId }) => tabId))].map((tabId) => this.sync(tabId)));
    return removed;
  }

  /** Brings the platform in line with a tab's patches, one change at a time. */
  private sync(tabId: number, call?: Call | "resumed"): Promise<void> {
    const step = async (): Promise<void> => {
      const patches = this.of(tabId);
      const running = this.interceptions.get(tabId);
      if (patches.rules().length === 0) {
        this.interceptions.delete(tabId);
        await running?.stop();
      } else if (running) await running.update();
      else if (call)
        this.interceptions.set(
          tabId,
          await this.platform.intercept(tabId, patches, call === "resumed" ? undefined : call),
        );
    };
    const queue = this.queues.get(tabId) ?? new OneAtATime();
    this.queues.set(tabId, queue);
    return queue.run(step);
  }

  private of(tabId: number): TabPatches {
    // An edit that is not applied never uses up its `times`, so it would let requests through for good.
    const fence = (): Patch[] =>
      this.list.filter(
        (patch) => patch.tabId === tabId && !isUsedUp(patch) && !(patch.rule.action === "edit" && patch.rule.times),
      );
    return {
      rules: () => this.list.filter((patch) => patch.tabId === tabId).map(({ rule }) => rule),
      find: ({ url, method, places }, redirected) => {
        const patch = this.list.findLast(
          (each) =>
            each.tabId === tabId &&
            !isUsedUp(each) &&
            !(redirected && each.rule.action === "redirect") &&
            applies(each, { url, method }) &&
            this.grants.levelAt(tabId, [places[0] ?? url], each.owner) === "control",
        );
        if (!patch || !this.grants.reaches(tabId, [...places, url], patch.owner)) return undefined;
        const target = patch.rule.redirectUrl;
        if (target && isBlocked(target, this.grants.rules.blocked)) this.turnIntoDrop(patch);
        return patch;
      },
      claim: (patch, request) => this.claim(patch, request),
      host: () => hostIn(this.list.findLast((patch) => patch.tabId === tabId)?.pageUrl),
      applyOn: (pageUrl) =>
        this.list.every(
          (each) => each.tabId !== tabId || this.grants.levelAt(tabId, [pageUrl], each.owner) === "control",
        ),
      fence: () => fence().map(({ rule }) => rule),
      cancel: (request, why) => {
        const patch = fence().findLast((each) => applies(each, request));
        if (!patch || patch.rule.action === "edit") return false;
        const claim = this.claim(patch, { url: request.url, method: request.method, places: [] });
        if (patch.rule.action === "drop") claim.hit();
        else claim.miss(why);
        return true;
      },
      note: (text) => {
        for (const patch of this.list) if (patch.tabId === tabId) patch.notes.add(text(patch.rule));
      },
    };
  }

  /** Its requests must reach neither the site that is now blocked nor the server that they were kept from. */
  private turnIntoDrop(patch: Patch): void {
    patch.rule = { ...patch.rule, action: "drop", redirectUrl: undefined };
    patch.notes.add("It redirected to a site that is now blocked, so it drops its requests instead.");
    void savePatch(patch);
  }

  private claim(patch: Patch, request: Candidate): Claim {
    let open = true;
    patch.claimed++;
    const settle = (count: "hits" | "missed", note?: string): boolean => {
      if (!open) return false;
      open = false;
      patch.claimed--;
      patch[count]++;
      if (note) patch.notes.add(note);
      if (this.list.includes(patch)) saveState(patch);
      if (isUsedUp(patch)) void this.sync(patch.tabId);
      return true;
    };
    const hit = (): void => void (settle("hits") && this.applied.emit(patch, request));
    const miss = (why?: string): void => void settle("missed", why);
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
