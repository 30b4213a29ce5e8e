import { messageOf, PillionError } from "../../../api/contract/errors.ts";
import { limits } from "../../../api/contract/limits.ts";
import { hostOf, parseSite } from "../../../api/contract/sites.ts";
import type { Command, FromPopup, PopupState, ToPopup } from "../../popup/protocol.ts";
import { isBlocked, isWebPage, siteOf } from "../../rules/reach.ts";
import type { Recorders } from "../captures/recorders.ts";
import type { AccessRequests } from "../grants/access-requests.ts";
import type { Grants } from "../grants/grants.ts";
import { OneAtATime } from "../lifetime/one-at-a-time.ts";
import { listen, releaseAll } from "../lifetime/signal.ts";
import { explain } from "../link/explain.ts";
import type { Link } from "../link/link.ts";
import type { Patches } from "../patches/patches.ts";
import type { Tab, Tabs } from "../tabs/tabs.ts";
import type { WalletPages } from "../wallet/pages.ts";
import type { Refusals } from "./refusals.ts";

interface Parts {
  grants: Grants;
  link: Link;
  tabs: Tabs;
  recorders: Recorders;
  patches: Patches;
  accessRequests: AccessRequests;
  wallet: WalletPages;
  refusals: Refusals;
}

/** The background's side of the popup: the one place where grants widen. */
export class PopupHost {
  private asking = false;
  private popups = 0;
  private bridgeKnowsOpen = false;

  constructor(private readonly parts: Parts) {
    parts.link.changed.on(() => this.tellBridge());
  }

  accept(port: chrome.runtime.Port): void {
    const { sender } = port;
    // A content script's sender is the web page that it runs in, and a framed popup has a frame id.
    if (sender?.url !== chrome.runtime.getURL("popup.html") || sender.frameId) return void port.disconnect();
    let open = true;
    const sending = new OneAtATime();
    const push = (extra?: Omit<ToPopup, "state">): void => {
      void sending.run(async () => {
        const state = await this.state();
        if (open) port.postMessage({ state, ...extra } satisfies ToPopup);
      });
    };
    const refresh = (): void => push();
    const { grants, link, recorders, accessRequests, patches, wallet, refusals } = this.parts;
    this.popups++;
    this.tellBridge();
    const release = releaseAll(
      ...[grants, link, recorders, accessRequests, patches, wallet, refusals].map(({ changed }) => changed.on(refresh)),
      listen(chrome.tabs.onUpdated, refresh),
      listen(chrome.tabs.onActivated, refresh),
    );
    port.onDisconnect.addListener(() => {
      open = false;
      this.popups--;
      this.tellBridge();
      release();
    });
    port.onMessage.addListener(({ id, command }: FromPopup) => {
      this.run(command).then(
        () => push({ done: id }),
        (error) =>
          push({
            done: id,
            error: error instanceof PillionError ? `${error.message} ${error.hint}` : messageOf(error),
          }),
      );
    });
    refresh();
  }

  async setSwitch(on: boolean): Promise<void> {
    const { grants, recorders } = this.parts;
    if (!grants.settings.pairing || on === grants.settings.on) return;
    if (!on) recorders.stopAll("switched_off");
    const saved = grants.update({ on });
    this.parts.link.restart(on ? undefined : "switched_off");
    await saved;
  }

  private tellBridge(): void {
    const open = this.popups > 0 && this.parts.link.connected;
    if (open !== this.bridgeKnowsOpen) this.parts.link.send({ type: "popup", open });
    this.bridgeKnowsOpen = open;
  }

  private async answer({ id, yes, tab, origin }: Extract<Command, { do: "answer" }>): Promise<void> {
    const { want, site = "" } = this.parts.accessRequests.find(id) ?? {};
    if (!want) throw new Error("The agent has stopped waiting for that.");
    const grant = {
      tab: { do: "share", tab, origin },
      site: { do: "allow", site },
      control: { do: "level", level: "control" },
    } as const;
    if (yes) await this.run(grant[want]);
    this.parts.accessRequests.answer(id, { yes, tabId: want === "tab" ? tab : undefined });
  }

  private async run(command: Command): Promise<void> {
    const { grants, tabs, recorders } = this.parts;
    const { allowed, blocked } = grants.settings;
    switch (command.do) {
      case "pair": {
        const problem = await this.parts.link.pair(checkedPort(command.port), {
          kind: "token",
          secret: pastedToken(command.token),
        });
        if (problem) throw new Error(explain(problem, command.port, true));
        this.asking = true;
        return;
      }
      case "unpair":
        this.parts.refusals.clear();
        return this.parts.link.unpair();
      case "port":
        await grants.update({ port: checkedPort(command.port) });
        return this.parts.link.restart();
      case "switch":
        return this.setSwitch(command.on);
      case "level":
        return grants.update({ level: command.level });
      case "reach":
        return grants.update({ reach: command.reach });
      case "share": {
        const tab = await tabs.find(command.tab);
        // The user agreed to the site that the popup showed, not to one that the tab has moved to since.
        if (!tab || siteOf(tab.url)?.origin !== command.origin)
          throw new Error("That tab has moved on, or is no web page. Check it and try again.");
        this.asking = false;
        if (command.level) await grants.update({ level: command.level });
        return grants.share(tab.id, command.origin);
      }
      case "decline":
        this.asking = false;
        return;
      case "unshare":
        return grants.unshare(command.tab);
      case "allow":
        return grants.update({ allowed: [...new Set([...allowed, parseSite(command.site).origin])] });
      case "disallow":
        return grants.update({ allowed: allowed.filter((site) => site !== command.site) });
      case "block":
        return grants.update({ blocked: [...new Set([...blocked, hostOf(parseSite(command.site))])] });
      case "unblock":
        return grants.update({ blocked: blocked.filter((site) => site !== command.site) });
      case "stop":
        return recorders.find(command.capture)?.stop("stopped_by_user");
      case "answer":
        return this.answer(command);
      case "sign":
        return this.parts.wallet.decide(command.id, command.approve);
      case "revoke":
        return this.parts.link.send({ type: "revoke_token", id: command.id });
      case "unpatch":
        return void (await this.parts.patches.remove(({ id }) => id === command.id));
      case "dismiss":
        this.parts.refusals.clear();
    }
  }

  private async state(): Promise<PopupState> {
    const { grants, tabs, recorders, refusals, accessRequests, patches, wallet } = this.parts;
    const [all, front] = await Promise.all([tabs.all(), tabs.front()]);
    const { pairing, port, on, level, reach, allowed, blocked } = grants.settings;
    const { connected, problem, token } = this.parts.link;
    const titleOf = (tabId: number): string => all.find(({ id }) => id === tabId)?.title ?? "";
    const show = (tab: Tab) => ({
      id: tab.id,
      title: tab.title || tab.url,
      origin: (isWebPage(tab.url) && siteOf(tab.url)?.origin) || undefined,
      inReach: tabs.inReach(tab),
      stopped: grants.stopped.has(tab.id),
      blocked: isBlocked(tab.url, blocked),
    });
    return {
      ...{ paired: pairing !== null, port, on, level, reach, allowed, blocked, connected, token },
      problem: problem && explain(problem, port, false),
      needsPairing: pairing === null || problem === "bad_proof",
      asking: this.asking,
      front: front && show(front),
      tabsInReach: all.filter((tab) => tabs.inReach(tab)).length,
      shared: all.filter(({ id }) => grants.shared.has(id)).map(show),
      captures: recorders.popupRows(titleOf),
      refusals: refusals.popupRows(),
      questions: accessRequests.popupRows(),
      patches: patches.popupRows(titleOf),
      walletRequests: wallet.popupRows(),
      tokens: this.parts.link.overview.tokens,
      activity: this.parts.link.overview.activity,
    };
  }
}

function checkedPort(port: number): number {
  if (Number.isInteger(port) && port > 0 && port < 65_536) return port;
  throw new Error("The port is a number from 1 to 65535.");
}

/** The token out of whatever came along with it: spaces, quotes, `Bearer`, or the whole curl line. */
function pastedToken(pasted: string): string {
  const token =
    /bearer\s+["'`“‘]?([\w.~+/=-]+)/i.exec(pasted)?.[1] ?? pasted.replace(/^\s*token:|[\s"'`“”‘’\u200b]/gi, "");
  if (token.length >= limits.minTokenChars) return token;
  throw new Error("That is too short for a token. Copy all of it from the terminal, or from `pillion token`.");
}
