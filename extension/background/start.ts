import { Recorders } from "./captures/recorders.ts";
import type { Context } from "./context.ts";
import { Dispatcher } from "./dispatch.ts";
import { Documents } from "./documents/documents.ts";
import { RefNumbers } from "./documents/ref-numbers.ts";
import { DrivenTabs } from "./driving/driven-tabs.ts";
import { DriverLabel } from "./driving/driver-label.ts";
import { AccessRequests } from "./grants/access-requests.ts";
import { Grants } from "./grants/grants.ts";
import type { Release } from "./lifetime/signal.ts";
import { Link } from "./link/link.ts";
import { Patches } from "./patches/patches.ts";
import type { MakePlatform } from "./platform.ts";
import { badgeFor } from "./popup/badge.ts";
import { PopupHost } from "./popup/popup-host.ts";
import { Snapshots } from "./reading/snapshots.ts";
import { Dialogs } from "./tabs/dialogs.ts";
import { pairFromLaunch } from "./tabs/launch.ts";
import { Tabs } from "./tabs/tabs.ts";
import { WalletPages } from "./wallet/pages.ts";

/** Starts the background. The two listeners added here are all that remain while the switch is off. */
export function start(makePlatform: MakePlatform): void {
  const started = assemble(makePlatform);
  // Added before any `await`, since only such listeners wake a service worker.
  chrome.runtime.onConnect.addListener((port) => {
    if (port.name === "popup") void started.then(({ popup }) => popup.accept(port));
    else if (port.name === "wallet") void started.then(({ wallet }) => wallet.accept(port));
    else if (port.name === "document") void started.then(({ documents }) => documents.accept(port));
  });
  chrome.commands.onCommand.addListener(() => {
    void started.then(({ popup, grants }) => popup.setSwitch(!grants.settings.on));
  });
}

async function assemble(makePlatform: MakePlatform): Promise<Context & { popup: PopupHost }> {
  const [grants, refs] = await Promise.all([Grants.load(), RefNumbers.load()]);
  const dialogs = new Dialogs();
  const platform = makePlatform({ grants, dialogs });
  const { name, version } = await platform.identify();
  const tabs = new Tabs(grants);
  const { capabilities } = platform;
  const link = new Link(grants, {
    name,
    ready: () => ({ type: "ready", id: grants.browserId, version, capabilities, focusedAt: tabs.focusedAt }),
  });
  const documents = new Documents(grants, tabs, dialogs, platform, refs);
  const recorders = new Recorders(platform, grants, tabs, documents, link);
  const patches = new Patches(platform, grants, tabs);
  const driven = new DrivenTabs(platform, grants, tabs, dialogs);
  const snapshots = new Snapshots();
  const labels = new DriverLabel(documents, grants);
  const questions = new AccessRequests();
  const wallet = new WalletPages(platform, grants, tabs, (message) => link.send({ type: "wallet", message }));
  const context: Context = {
    platform,
    grants,
    tabs,
    documents,
    recorders,
    patches,
    dialogs,
    driven,
    snapshots,
    labels,
    questions,
    wallet,
  };
  const dispatcher = new Dispatcher(context);
  const popup = new PopupHost(context, link);

  link.called.on(({ id, name, input, agent, refs: letter }, reply) => {
    refs.letter = letter;
    void wallet
      .ready()
      .then(() => dispatcher.answer(id, name, input as never, agent))
      .then(reply);
  });
  link.dropped.on(() => {
    dispatcher.abortAll();
    recorders.stopAll("browser_disconnected");
    void patches.remove(() => true);
    driven.release();
    labels.release();
    void wallet.setOrigins([]);
    snapshots.clear();
    documents.drop(() => true);
    platform.release();
    tabs.pollFocus(false);
  });
  link.welcomed.on(({ walletOrigins = [] }) => void wallet.setOrigins(walletOrigins));
  link.wallet.on((message) => wallet.fromBridge(message));
  link.cancelled.on((id) => dispatcher.cancel(id));
  link.company.on((others) => tabs.pollFocus(others));
  patches.applied.on((patch, request) => {
    for (const recorder of recorders.all()) if (recorder.tabId === patch.tabId) recorder.modified(patch, request);
  });
  tabs.focused.on(() => link.send({ type: "focused", at: tabs.focusedAt }));
  dispatcher.refused.on((...refusal) => popup.noteRefusal(...refusal));

  let unfollow: Release | undefined;
  const reflect = (): void => {
    if (grants.settings.on) unfollow ??= tabs.follow();
    else {
      unfollow?.();
      unfollow = undefined;
    }
    platform.showBadge(
      badgeFor(grants.settings, link.connected, recorders.all().length > 0, questions.all(), wallet.requests),
    );
  };
  for (const signal of [grants.changed, link.changed, recorders.changed, questions.changed, wallet.changed])
    signal.on(reflect);
  reflect();

  void pairFromLaunch(grants, link).then((paired) => paired || link.restart());
  return { ...context, popup };
}
