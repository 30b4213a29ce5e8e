import { PillionError } from "../../../api/contract/errors.ts";
import { limits, waits } from "../../../api/contract/limits.ts";
import type { DialogPlan, Effects } from "../../../api/contract/operations/actions.ts";
import { shorten } from "../../../api/contract/paging.ts";
import type { Target } from "../../../api/contract/target.ts";
import type { ContentCalls, Need } from "../../content/protocol.ts";
import { placeRefusal } from "../../rules/reach.ts";
import { redact } from "../../rules/redact.ts";
import type { Context } from "../context.ts";
import { DocumentGone, NotStarted, type OpenDocument } from "../documents/document-port.ts";
import { navigated } from "../documents/documents.ts";
import { locate, type Spot } from "../documents/locate.ts";
import type { Call } from "../lifetime/call.ts";
import type { Input } from "../platform.ts";
import type { DrivenTab } from "./driven-tabs.ts";
import { type Departure, followNavigation } from "./follow-navigation.ts";

const errorsShown = 5;

/** One action in one tab: its target, its input, and what followed. */
export class Action {
  /** Set just before the last input. From then on, a dialog or a navigation is an effect and not a failure. */
  committed = false;
  /** The action is a press, and fails if the target did not get one. */
  expectsPress = false;
  expectsTab = false;
  private settling: Promise<Departure | undefined> | undefined;
  private readonly walletMark: number;
  private label: string | undefined;
  /** The documents that it touches, and where each was before. */
  private readonly docs = new Map<OpenDocument, string>();

  constructor(
    readonly tabId: number,
    readonly hands: Input,
    readonly tab: DrivenTab,
    readonly call: Call,
    private readonly context: Context,
  ) {
    this.walletMark = context.wallet.mark();
  }

  async locate(target: Target, need: Need): Promise<Spot> {
    const spot = await locate(this.tabId, target, need, this.call, this.context);
    this.label ??= spot.label;
    await this.enter(spot.doc, spot.url);
    // What is done in a frame often moves the whole tab.
    if (spot.doc.frameId !== 0) await this.enterTop();
    return spot;
  }

  enterTop(): Promise<OpenDocument> {
    return this.context.documents.read({ tabId: this.tabId, frameId: 0 }, this.call, async (doc) => {
      await this.enter(doc, (await doc.ask("page", {}, this.call)).url);
      return doc;
    });
  }

  /** Asks a document that the action has begun in, and no other. */
  ask<Name extends keyof ContentCalls>(
    doc: OpenDocument,
    name: Name,
    input: ContentCalls[Name][0],
  ): Promise<ContentCalls[Name][1]> {
    return doc.ask(name, input, this.call, true);
  }

  /** Checks on the input, and gives the navigation that it began, if any. It can be started early, beside a last question. */
  aftermath(): Promise<Departure | undefined> {
    this.settling ??= this.settle();
    return this.settling;
  }

  private async settle(): Promise<Departure | undefined> {
    let departure: Departure | undefined;
    for (const [doc, before] of this.docs) {
      const after = await this.ask(doc, "aftermath", { tasks: this.hands.tasksToSettle }).catch((error) =>
        isGone(error) ? undefined : Promise.reject(error),
      );
      const isTarget = doc === this.docs.keys().next().value;
      if (after && isTarget && this.expectsPress && !after.pressed) {
        throw new PillionError(
          "not_interactable",
          `The press did not reach ${this.label}: the page changed or took it first.`,
          "Take a snapshot before you try again.",
        );
      }
      const leavingFor = after ? (after.leavingFor ?? this.hands.leavingFor(doc)) : "";
      if (leavingFor !== undefined) departure = { doc, url: leavingFor };
      else if (after && after.url !== before) departure = { url: after.url };
    }
    return departure;
  }

  async report(departure: Departure | undefined): Promise<Effects> {
    const { call, tab, tabId, context } = this;
    const { errors, blockedTabs, blockedExit } = await this.hands.collect();
    if (blockedExit) {
      context.grants.check(tabId, [blockedExit]);
      departure = { doc: await this.enterTop(), url: blockedExit };
      await chrome.tabs.update(tabId, { url: blockedExit });
    }
    const until = async (ms: number, done: () => boolean): Promise<void> => {
      const happened = new Promise<void>((resolve) => call.onEnd(tab.stirred.on(() => done() && resolve())));
      if (!done()) await call.atMost(Math.min(ms, call.remainingMs / 2), happened);
    };
    // The user may have allowed this site its pop-ups, and then the browser has opened the tab itself.
    if (blockedTabs.length > 0) await until(waits.blockedTabMs, () => tab.opened.length > 0);
    for (const url of blockedTabs.slice(tab.opened.length)) await this.openTab(url);
    if (this.expectsTab && !departure) await until(waits.newTabMs, () => tab.opened.length > 0);
    if (tab.plan.dialog && !departure)
      await until(
        context.platform.capabilities.dialogsStayOpen ? limits.dialogMs : limits.hiddenDialogMs,
        () => tab.dialogs.length > 0,
      );
    const navigation =
      departure && !context.dialogs.find(tabId)
        ? await followNavigation(tabId, departure, tab, call, context)
        : undefined;
    const walletRequests = (await context.wallet.causedBy(tabId, this.walletMark, call)).map(({ id, method }) => ({
      id,
      method,
    }));
    const newTabs = tab.opened.splice(0).map(({ tabId: id, url }) => ({
      id: id < 0 ? undefined : context.tabs.idOf(id),
      url: url && placeRefusal([url], context.grants.rules) ? "[out of reach]" : redact(url),
    }));
    const shown = errors.slice(0, errorsShown).map((error) => shorten(redact(error), 500));
    if (errors.length > errorsShown) shown.push(`and ${errors.length - errorsShown} more`);
    const some = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);
    return {
      target: this.label,
      navigation,
      ...tab.takeDialogs(),
      newTabs: some(newTabs),
      walletRequests: some(walletRequests),
      errors: some(shown),
    };
  }

  private async enter(doc: OpenDocument, url: string): Promise<void> {
    if (this.docs.has(doc)) return;
    this.docs.set(doc, url);
    await this.hands.enter(doc);
  }

  /** Opens the tab that the browser would have opened for a real click. */
  private async openTab(url: string): Promise<void> {
    const refused = !/^https?:/.test(url) || placeRefusal([url], this.context.grants.rules);
    if (refused) return void this.tab.opened.push({ tabId: -1, url });
    const { id = -1 } = await chrome.tabs.create({ url, active: false, openerTabId: this.tabId });
    await this.context.driven.adopt(this.tabId, id, url);
  }
}

const isGone = (error: unknown): boolean => error instanceof DocumentGone || error instanceof NotStarted;

/** Runs an action when the tab's earlier ones are done, exactly once. */
export async function act<T extends object>(
  input: { tab: string } & DialogPlan,
  call: Call,
  context: Context,
  work: (action: Action) => Promise<T | undefined>,
): Promise<Effects & T> {
  const { tabs, driven, platform, dialogs } = context;
  const tabId = await tabs.resolve(input.tab);
  context.grants.checkTab(tabId);
  const tab = await driven.takeTurn(tabId, input, call);
  const hands = await dialogs.unlessOpen(tabId, async () => {
    if (!tab.watching) await tabs.page(tabId);
    const [ready] = await Promise.all([platform.hands(tabId, tab.plan, call), driven.watchTraffic(tabId, call)]);
    return ready;
  });

  const action = new Action(tabId, hands, tab, call, context);
  let result: T | undefined;
  let departure: Departure | undefined;
  try {
    departure = await dialogs.unlessOpen(tabId, async () => {
      result = await work(action).catch((error) => {
        if (!isGone(error)) throw error;
        if (!action.committed) throw navigated();
        return undefined;
      });
      return action.aftermath();
    });
  } catch (error) {
    if (!action.committed || (error as PillionError).code !== "dialog_open") throw error;
  }
  return { ...(await action.report(departure)), ...(result as T) };
}
