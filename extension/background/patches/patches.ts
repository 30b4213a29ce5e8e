import { atMost } from "../../../api/contract/at-most.ts";
import { PillionError } from "../../../api/contract/errors.ts";
import { limits } from "../../../api/contract/limits.ts";
import { patchMatcher } from "../../../api/contract/matching.ts";
import type { PopupState } from "../../popup/protocol.ts";
import { hostIn } from "../../rules/hosts.ts";
import { isSelective, outcomeOf, type Rule, usedAfter } from "../../rules/patch-match.ts";
import { isBlocked } from "../../rules/reach.ts";
import type { Grants } from "../grants/grants.ts";
import type { Call } from "../lifetime/call.ts";
import { OneAtATime } from "../lifetime/one-at-a-time.ts";
import { Signal } from "../lifetime/signal.ts";
import type { Link } from "../link/link.ts";
import type { Tabs } from "../tabs/tabs.ts";
import { forgetPatches, savePatch, saveState, storedPatches } from "./patch-store.ts";
import type { Candidate, Claim, Interception, Match, Patch, PatchesPlatform, TabPatches } from "./platform.ts";

const isUsedUp = ({ rule, hits, claimed }: Patch): boolean =>
  hits + claimed >= (rule.times ?? Number.POSITIVE_INFINITY);

/** The newest of these patches that applies to the request. */
function matchAmong(patches: Patch[], request: Omit<Candidate, "places">): Match | undefined {
  for (const patch of patches.toReversed()) {
    const { id, rule, matches, used } = patch;
    const applies = (rule.method?.toUpperCase() ?? request.method) === request.method && matches(request.url);
    const outcome = applies && outcomeOf(rule, request, used);
    if (outcome) return { id, patch, ...outcome };
  }
  return undefined;
}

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
      what: `${rule.replay ? "replay" : rule.action} ${rule.match}`,
    }));
  }

  async add(id: string, rule: Rule, pageUrl: string, call: Call): Promise<Patch> {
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
      matches: patchMatcher(rule.match),
      hits: 0,
      missed: 0,
      claimed: 0,
      notes: new Set(),
      used: [],
      misses: [],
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
    // One that goes by the body would let through requests that it does not match.
    const fence = (): Patch[] =>
      this.list.filter(
        (patch) =>
          patch.tabId === tabId &&
          !isUsedUp(patch) &&
          !(patch.rule.action === "edit" && (patch.rule.times || isSelective(patch.rule))),
      );
    return {
      rules: () => this.list.filter((patch) => patch.tabId === tabId).map(({ rule }) => rule),
      find: (request, redirected) => {
        const { url, places } = request;
        const inForce = this.list.filter(
          (each) =>
            each.tabId === tabId &&
            !isUsedUp(each) &&
            !(redirected && each.rule.action === "redirect") &&
            each.matches(url) &&
            this.grants.levelAt(tabId, [places[0] ?? url], each.owner) === "control",
        );
        const match = matchAmong(inForce, request);
        if (!match) return undefined;
        const { id, patch } = match;
        if (!this.grants.reaches(tabId, [...places, url], patch.owner)) {
          // A replayed page gets nothing recorded from a site out of reach, and nothing live either.
          const isSealed =
            patch.rule.replay?.passMisses === false &&
            places.length > 0 &&
            this.grants.reaches(tabId, places, patch.owner);
          return isSealed
            ? { id, patch, rule: { match: patch.rule.match, action: "drop" }, miss: "out of reach" }
            : undefined;
        }
        const target = patch.rule.redirectUrl;
        if (!target || !isBlocked(target, this.grants.rules.blocked)) return match;
        this.turnIntoDrop(patch);
        return matchAmong(inForce, request);
      },
      claim: (patch, request) => this.claim(patch, request),
      host: () => hostIn(this.list.findLast((patch) => patch.tabId === tabId)?.pageUrl),
      applyOn: (pageUrl) =>
        this.list.every(
          (each) => each.tabId !== tabId || this.grants.levelAt(tabId, [pageUrl], each.owner) === "control",
        ),
      fence: () => fence().map(({ rule }) => rule),
      cancel: (request, why) => {
        const match = matchAmong(fence(), request);
        if (!match || match.rule.action === "edit") return false;
        const claim = this.claim(match, { url: request.url, method: request.method, places: [] });
        if (match.rule.action === "drop") claim.hit();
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

  private listMiss({ tabId, owner, misses, notes }: Patch, { method, url, places }: Candidate, why: string): void {
    if (!this.grants.reaches(tabId, [...places, url], owner))
      notes.add("Requests to sites that are blocked or out of reach were missed.");
    else if (misses.length < limits.replayMisses && !misses.some((each) => each.url === url && each.method === method))
      misses.push({ method, url, why });
  }

  private claim(match: Match, request: Candidate): Claim {
    const { patch, entry } = match;
    if (entry !== undefined) patch.used = usedAfter(patch.rule, patch.used, entry);
    let open = true;
    patch.claimed++;
    const settle = (count: "hits" | "missed", note?: string): boolean => {
      if (!open) return false;
      open = false;
      patch.claimed--;
      patch[count]++;
      if (patch.rule.replay && count === "missed")
        this.listMiss(patch, request, note ?? "this browser cannot answer it");
      else if (note) patch.notes.add(note);
      if (this.list.includes(patch)) saveState(patch);
      if (isUsedUp(patch)) void this.sync(patch.tabId);
      return true;
    };
    const miss = (why?: string): void => void settle("missed", match.miss ?? why);
    const hit = (): void => (match.miss ? miss() : void (settle("hits") && this.applied.emit(patch, request)));
    return {
      patch: match,
      hit,
      miss,
      count({ counts, note }) {
        if (counts === "hit") hit();
        else if (counts === "miss") miss(note);
      },
      delay: async () => {
        if (!match.rule.delayMs) return true;
        const { promise: removed, resolve } = Promise.withResolvers<true>();
        const release = this.changed.on(() => this.all().includes(patch) || resolve(true));
        return !(await atMost(match.rule.delayMs, removed).finally(release));
      },
    };
  }
}
