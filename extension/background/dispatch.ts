import { type Failure, PillionError, toFailure } from "../../api/contract/errors.ts";
import type { Agent, CallName, FromBrowser, InternalCall, Place } from "../../api/contract/link/messages.ts";
import { accessNeeded, type Operation } from "../../api/contract/operation.ts";
import routes from "../../api/contract/routes.derived.ts";
import { nativeTabId } from "../../api/contract/tab-id.ts";
import { siteOf } from "../rules/reach.ts";
import { redact } from "../rules/redact.ts";
import type { Context, Handlers } from "./context.ts";
import { accessHandlers } from "./handlers/access.ts";
import { captureHandlers } from "./handlers/captures.ts";
import { diagnosisHandlers } from "./handlers/diagnosis.ts";
import { evalHandlers } from "./handlers/eval.ts";
import { keyboardHandlers } from "./handlers/keyboard.ts";
import { navigationHandlers } from "./handlers/navigation.ts";
import { patchHandlers } from "./handlers/patches.ts";
import { pointerHandlers } from "./handlers/pointer.ts";
import { readingHandlers } from "./handlers/reading.ts";
import { seeingHandlers } from "./handlers/seeing.ts";
import { tabHandlers } from "./handlers/tabs.ts";
import { Call } from "./lifetime/call.ts";
import { Signal } from "./lifetime/signal.ts";

const handlers: Handlers<CallName> = {
  ...tabHandlers,
  ...evalHandlers,
  ...readingHandlers,
  ...captureHandlers,
  ...diagnosisHandlers,
  ...patchHandlers,
  ...seeingHandlers,
  ...pointerHandlers,
  ...keyboardHandlers,
  ...navigationHandlers,
  ...accessHandlers,
};

type Needs = Pick<Operation, "access" | "controlWith" | "summary">;

const internalNeeds: Record<InternalCall, Needs> = {
  describe: routes.status,
  tabs: routes.list_tabs,
  record: routes.start_capture,
  reload: { access: "control", summary: "Reload a tab" },
  quit: { access: "read", summary: "Close a launched browser" },
  recall: routes.diagnose,
  await_quiet: routes.diagnose,
  patches: routes.list_patches,
  unpatch: routes.remove_patch,
  flush: routes.list_events,
  stop_recording: routes.stop_capture,
};

const needs: Record<CallName, Needs> = { ...routes, ...internalNeeds };

/** Runs the bridge's calls. The level is checked here, for all of them. */
export class Dispatcher {
  /** A call that the grants refused, for the popup to explain. */
  readonly refused = new Signal<[action: string, failure: Failure, url: string | undefined]>();
  private readonly running = new Map<Call, { id: number; controls: boolean }>();

  constructor(private readonly context: Context) {
    context.grants.changed.on(() => {
      try {
        context.grants.checkControl();
      } catch (error) {
        for (const [call, { controls }] of this.running) if (controls) call.abort(error as PillionError);
      }
    });
  }

  async answer(
    id: number,
    name: CallName,
    input: { timeoutMs: number; url?: string; tab?: string },
    agent: Agent | undefined,
  ): Promise<FromBrowser> {
    const call = new Call(input.timeoutMs, agent);
    try {
      if (!Object.hasOwn(handlers, name)) {
        throw new PillionError(
          "unsupported",
          `This extension has no "${name}".`,
          "Update it: see `pillion extension`.",
        );
      }
      const controls = accessNeeded(needs[name], input) !== "read";
      if (controls) this.context.grants.checkControl();
      this.running.set(call, { id, controls });
      if (input.tab !== undefined) input.tab = await this.enterTab(input.tab, controls && name !== "close_tab", call);
      const value = await call.within<unknown>(handlers[name](input as never, call, this.context));
      return { type: "result", id, value, place: this.placeOf(call) };
    } catch (thrown) {
      const error = toFailure(thrown);
      if (["read_only", "tab_not_shared", "site_not_allowed"].includes(error.code)) {
        const raised = needs[name].controlWith
          ?.filter((field) => (input as Record<string, unknown>)[field])
          .join(" and ");
        this.refused.emit(raised ? `With ${raised}: ${needs[name].summary}` : needs[name].summary, error, input.url);
      }
      return {
        type: "failure",
        id,
        place: this.placeOf(call),
        error: error.code === "script_error" ? error : { ...error, message: redact(error.message) },
      };
    } finally {
      this.running.delete(call);
      call.finish();
    }
  }

  cancel(id: number): void {
    for (const [call, running] of this.running)
      if (running.id === id) call.abort(new PillionError("unauthorized", "The call's token has ended.", ""));
  }

  /** Settles which tab `active` means, and says in that tab who is driving it. */
  private async enterTab(named: string, drives: boolean, call: Call): Promise<string> {
    const { tabs, labels, grants } = this.context;
    const tabId = await tabs.resolve(named);
    call.place = { tab: tabs.idOf(tabId) };
    if (drives && grants.covers(tabId)) void labels.mark(tabId, call);
    return call.place.tab;
  }

  private placeOf({ place }: Call): Place | undefined {
    const { documents, grants } = this.context;
    const url = place && documents.lastPlaceOf(nativeTabId(grants.browserId, place.tab));
    const site = url && siteOf(url)?.origin;
    return site ? { ...place, site } : place;
  }

  abortAll(): void {
    for (const call of this.running.keys()) call.abort(new PillionError("no_browser", "The link has closed.", ""));
  }
}
