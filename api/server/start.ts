import { Hono } from "hono";
import { FilterRules } from "../captures/diagnosis/filter-rules/filter-rules.ts";
import { CaptureStore } from "../captures/store.ts";
import { messageOf, PillionError } from "../contract/errors.ts";
import { limits } from "../contract/limits.ts";
import { randomId, randomSecret } from "../contract/link/proof.ts";
import {
  type BridgeFile,
  isGone,
  isRunning,
  readBridgeFile,
  removeBridgeFile,
  writeBridgeFile,
} from "../home/bridge-file.ts";
import { makePrivateFolder } from "../home/files.ts";
import { openPairingWindow } from "../home/pairing-window.ts";
import { listen } from "../runtime/listen.ts";
import { Activity, theUser } from "./access/activity.ts";
import { Callers } from "./access/callers.ts";
import { CaptureGate } from "./access/capture-gate.ts";
import type { Allowed, Bridge, CleanBrowsers } from "./bridge.ts";
import { mountRoutes } from "./http/app.ts";
import { Browsers } from "./link/browsers.ts";
import { Pairings } from "./link/pairings.ts";
import { feedPopups, followUser } from "./popup-feed.ts";
import { Recordings } from "./recordings.ts";
import { cleanUpAfterTokens } from "./token-cleanup.ts";
import type { Wallet } from "./wallet.ts";

export interface BridgeOptions extends Allowed {
  home: string;
  host: string;
  port: number;
  /** The other extensions of a launched browser, which may hold filter lists. */
  addedExtensions: string[];
  token: string | undefined;
  wallet: Wallet | undefined;
  sourceMaps?: string | undefined;
  cleanBrowsers?: CleanBrowsers;
  announce(line: string): void;
}

export interface RunningBridge extends Bridge {
  url: string;
  port: number;
  stopped: Promise<void>;
  isStopping(): boolean;
  /** What must end with the bridge, such as a launched browser. */
  beforeStop: (() => Promise<void>)[];
}

export async function startBridge({
  home,
  host,
  port: wanted,
  addedExtensions,
  announce,
  ...options
}: BridgeOptions): Promise<RunningBridge> {
  const token = checkedToken(options.token ?? randomSecret());
  makePrivateFolder(home);
  await refuseSecondBridge(home, announce);
  const pairings = new Pairings(home, announce);
  const callers = new Callers(home, token);
  const captures = await CaptureStore.open(home);
  const browsers = new Browsers();
  const activity = new Activity(home, announce);
  const gate = new CaptureGate(captures, pairings);
  const recordings = new Recordings(captures, browsers, gate);
  browsers.on("joined", ({ name, version }) => announce(`${name} ${version} connected.`));
  browsers.on("left", (browser, departure) => {
    if (departure !== "unpaired" && !stopping) announce(browser.absence().message);
  });

  const app = new Hono();
  const server = await listen(app, host, wanted);
  const { port } = server;
  const dialled = ["0.0.0.0", "::"].includes(server.host) ? "127.0.0.1" : server.host;
  const address = `${dialled.includes(":") ? `[${dialled}]` : dialled}:${port}`;
  const url = `http://${address}`;

  let stopping = false;
  let finish = (): void => {};
  const stopped = new Promise<void>((resolve) => {
    finish = resolve;
  });
  const stop = async (): Promise<void> => {
    if (stopping) return stopped;
    stopping = true;
    await recordings.stopAll();
    gate.releaseLaunched();
    await Promise.allSettled(bridge.beforeStop.map((end) => end()));
    for (const browser of browsers.all()) browser.sayGoodbye();
    await server.close();
    await activity.save();
    removeBridgeFile(home);
    finish();
  };

  const parts = {
    session: randomId(12),
    callers,
    activity,
    gate,
    pairings,
    browsers,
    captures,
    recordings,
    filterRules: new FilterRules(home, addedExtensions),
    beforeStop: [],
    isStopping: () => stopping,
  };
  const bridge: RunningBridge = { ...options, ...parts, home, token, address, url, port, announce, stop, stopped };
  followUser(bridge);
  feedPopups(bridge);
  cleanUpAfterTokens(bridge);
  connectWallet(bridge);
  mountRoutes(app, bridge, server.upgrade);
  try {
    openPairingWindow(home);
    writeBridgeFile(home, { url, token, pid: process.pid });
  } catch (error) {
    await server.close();
    throw error;
  }
  return bridge;
}

function connectWallet({ wallet, browsers, activity }: Bridge): void {
  if (!wallet) return;
  browsers.on("left", (browser) => wallet.forget(browser));
  browsers.on("wallet", (browser, message) => {
    if (message.do === "decide")
      activity.add({
        ...theUser,
        operation: `${message.approve ? "approve" : "reject"}_wallet_request`,
        outcome: "ok",
      });
    wallet.hear(browser, message);
  });
}

function checkedToken(token: string): string {
  if (token.length >= limits.minTokenChars && /^[\w.~+/=-]+$/.test(token)) return token;
  throw new PillionError(
    "invalid_request",
    `PILLION_SESSION_TOKEN must be at least ${limits.minTokenChars} characters, of letters, digits and . ~ + / = _ -`,
    "Unset it to get a random token.",
  );
}

/** Two bridges on one home would take each other's captures for interrupted ones. */
async function refuseSecondBridge(home: string, announce: (line: string) => void): Promise<void> {
  let earlier: BridgeFile | undefined;
  try {
    earlier = readBridgeFile(home);
  } catch (error) {
    announce(`${messageOf(error)} It holds nothing lasting, and will be replaced.`);
  }
  if (!earlier || earlier.pid === process.pid || !isRunning(earlier.pid)) return;
  if (await isGone(earlier)) return;
  throw new PillionError(
    "start_failed",
    `A bridge is already running at ${earlier.url} (process ${earlier.pid}), and its port and ${home} are in use.`,
    "Use that one, or end it with `pillion stop`. A second bridge needs its own --port and PILLION_HOME.",
  );
}
