import { PillionError, toFailure } from "../../api/contract/errors.ts";
import type { Agent, CallName, FromBrowser, InternalCall, Place } from "../../api/contract/link/messages.ts";
import { accessNeeded, type Operation } from "../../api/contract/operation.ts";
import routes from "../../api/contract/routes.derived.ts";
import { siteOf } from "../rules/reach.ts";
import { redact } from "../rules/redact.ts";
import type { Documents } from "./documents/documents.ts";
import type { DriverLabel } from "./driving/driver-label.ts";
import type { Grants } from "./grants/grants.ts";
import type { Handlers } from "./handlers/handler.ts";
import { Call } from "./lifetime/call.ts";
import type { Link } from "./link/link.ts";
import type { Refusals } from "./popup/refusals.ts";
import type { Tabs } from "./tabs/tabs.ts";
import type { WalletPages } from "./wallet/pages.ts";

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

interface Parts {
  grants: Grants;
  link: Link;
  tabs: Tabs;
  documents: Documents;
  label: DriverLabel;
  wallet: WalletPages;
  refusals: Refusals;
}

/** Runs the bridge's calls. The level is checked here, for all of them. */
export class Dispatcher {
  private readonly running = new Map<Call, { id: number; controls: boolean }>();

  constructor(
    private readonly parts: Parts,
    private readonly handlers: Handlers<CallName>,
  ) {
    const { link, wallet } = parts;
    // A page that a call loads must get the wallet, so calls wait until that is registered.
    link.called.on(
      ({ id, name, input, agent }, reply) =>
        void wallet
          .ready()
          .then(() => this.answer(id, name, input as never, agent))
          .then(reply),
    );
    link.cancelled.on((id) => this.cancel(id));
    link.dropped.on(() => this.abortAll());
    parts.grants.changed.on(() => {
      try {
        parts.grants.checkControl();
      } catch (error) {
        for (const [call, { controls }] of this.running) if (controls) call.abort(error as PillionError);
      }
    });
  }

  private async answer(
    id: number,
    name: CallName,
    input: { timeoutMs: number; url?: string; tab?: string },
    agent: Agent | undefined,
  ): Promise<FromBrowser> {
    const call = new Call(input.timeoutMs, agent);
    try {
      if (!Object.hasOwn(this.handlers, name)) {
        throw new PillionError(
          "unsupported",
          `This extension has no "${name}".`,
          "Update it: see `pillion extension`.",
        );
      }
      const controls = accessNeeded(needs[name], input) !== "read";
      if (controls) this.parts.grants.checkControl();
      this.running.set(call, { id, controls });
      if (input.tab !== undefined) input.tab = await this.enterTab(input.tab, controls && name !== "close_tab", call);
      const value = await call.within<unknown>(this.handlers[name](input as never, call));
      return { type: "result", id, value, place: this.placeOf(call) };
    } catch (thrown) {
      const error = toFailure(thrown);
      if (["read_only", "tab_not_shared", "site_not_allowed"].includes(error.code)) {
        const raised = needs[name].controlWith
          ?.filter((field) => (input as Record<string, unknown>)[field])
          .join(" and ");
        this.parts.refusals.note(
          raised ? `With ${raised}: ${needs[name].summary}` : needs[name].summary,
          error.code,
          input.url,
        );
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

  private cancel(id: number): void {
    for (const [call, running] of this.running)
      if (running.id === id) call.abort(new PillionError("unauthorized", "The call's token has ended.", ""));
  }

  /** Settles which tab `active` means, and says in that tab who is driving it. */
  private async enterTab(named: string, drives: boolean, call: Call): Promise<string> {
    const { tabs, label, grants } = this.parts;
    const tabId = await tabs.resolve(named);
    call.tabId = tabId;
    call.place = { tab: tabs.idOf(tabId) };
    if (drives && grants.covers(tabId)) void label.mark(call);
    return call.place.tab;
  }

  private placeOf({ place, tabId }: Call): Place | undefined {
    const url = place && this.parts.documents.lastPlaceOf(tabId);
    const site = url && siteOf(url)?.origin;
    return site ? { ...place, site } : place;
  }

  private abortAll(): void {
    for (const call of this.running.keys()) call.abort(new PillionError("no_browser", "The link has closed.", ""));
  }
}
