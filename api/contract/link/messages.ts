import * as z from "zod";
import { type ErrorCode, errorCodes } from "../errors.ts";
import { type Event, event } from "../events.ts";
import type { Level, Reach } from "../fields.ts";
import type { ActivityEntry, TokenInfo } from "../operations/agents.ts";
import { capabilities } from "../operations/bridge.ts";
import { type Bodies, pauseReason, stopReason } from "../operations/captures.ts";
import type { PatchInfo } from "../operations/patches.ts";
import type { TabInfo } from "../operations/tabs.ts";
import type { BrowserOperation, Input, Output } from "../operations.ts";
import { type FromWallet, toWallet } from "./wallet.ts";

const hex256 = z.string().regex(/^[0-9a-f]{64}$/);
const failure = z.object({
  code: z.enum(Object.keys(errorCodes) as ErrorCode[]),
  message: z.string(),
  hint: z.string(),
});

/** Every release opens with these two fields, so that a mismatch can be named. */
export const greeting = z.object({ type: z.literal("hello"), link: z.int() });

export const hello = greeting.extend({
  nonce: hex256,
  /** Which secret the extension will prove that it holds. */
  secret: z.enum(["token", "launch", "pairing"]),
  pairing: z.string().max(32).optional(),
  name: z.string().regex(/^[\w .-]{1,40}$/),
});

export const proof = z.object({ type: z.literal("proof"), proof: hex256 });

export const ready = z.object({
  type: z.literal("ready"),
  id: z.string().regex(/^[a-z0-9]{6}$/),
  version: z.string().max(40),
  capabilities,
  focusedAt: z.number(),
});

/** An event on its way to the bridge. `data` is its body in base64, which the bridge moves to a file. */
const delivery = z.object({ event, data: z.string().optional() });

/** Where a call ran, for the activity log. */
const place = z.object({ tab: z.string(), site: z.string().optional() }).optional();

export const fromBrowser = z.discriminatedUnion("type", [
  z.object({ type: z.literal("result"), id: z.int(), value: z.unknown().optional(), place }),
  z.object({ type: z.literal("failure"), id: z.int(), error: failure, place }),
  z.object({ type: z.literal("events"), capture: z.string(), events: z.array(delivery) }),
  z.object({ type: z.literal("paused"), capture: z.string(), reason: pauseReason.nullable() }),
  z.object({ type: z.literal("stopped"), capture: z.string(), reason: stopReason }),
  z.object({ type: z.literal("focused"), at: z.number() }),
  z.object({ type: z.literal("popup"), open: z.boolean() }),
  z.object({ type: z.literal("revoke_token"), id: z.string() }),
  z.object({ type: z.literal("wallet"), message: toWallet }),
  z.object({ type: z.literal("ping") }),
  z.object({ type: z.literal("bye"), reason: z.enum(["switched_off", "unpaired"]) }),
]);

export type Hello = z.infer<typeof hello>;
export type Ready = z.infer<typeof ready>;
export type Delivery = z.infer<typeof delivery>;
export type FromBrowser = z.infer<typeof fromBrowser>;
export type Transport = "websocket" | "long-poll";
export type Refusal = "bad_proof" | "window_closed" | "not_local" | "version" | "storage";

/** What the bridge tells a browser, encrypted, once both have proved themselves. */
export interface Welcome {
  token: string;
  /** The `--allow-host` names, whose pages are the bridge's own. */
  hosts: string[];
  /** The origins that get the wallet, when it is on. */
  walletOrigins?: string[] | undefined;
  pairing?: { id: string; key: string };
}

export interface CaptureOrder {
  capture: string;
  tab: string;
  reload: boolean;
  secrets: boolean;
  bodies: Bodies;
  /** The highest request number used so far, when a capture resumes. */
  lastRequest: number;
  timeoutMs: number;
}

/** What went wrong in a page before anything was recording it, as far as the browser still knows. */
export interface Recollection {
  events: Event[];
  coverage: string;
}

/** What the popup shows of the bridge. */
export interface Overview {
  tokens: TokenInfo[];
  activity: ActivityEntry[];
}

export type Place = NonNullable<z.infer<typeof place>>;

/** Who a call is made for. */
export interface Agent {
  id: string;
  name: string;
}

/** Calls that the bridge makes for operations of its own. */
interface InternalCalls {
  describe: [{ timeoutMs: number }, { level: Level; reach: Reach; listeners: number }];
  tabs: [{ timeoutMs: number }, { tabs: TabInfo[]; hidden: number }];
  record: [CaptureOrder, { tab: string; url: string }];
  reload: [{ tab: string; timeoutMs: number }, object];
  recall: [{ tab: string; timeoutMs: number }, Recollection];
  await_quiet: [{ capture: string; timeoutMs: number }, object];
  patches: [{ timeoutMs: number }, { patches: PatchInfo[] }];
  /** Without an id, all of the caller's. */
  unpatch: [{ id?: string; timeoutMs: number }, { removed: string[] }];
  quit: [{ timeoutMs: number }, object];
  flush: [{ capture: string; timeoutMs: number }, object];
  stop_recording: [{ capture: string; timeoutMs: number }, object];
}

type Calls = InternalCalls & { [Name in BrowserOperation]: [Input<Name>, Output<Name>] };
export type InternalCall = keyof InternalCalls;
export type CallName = keyof Calls;
export type CallInput<Name extends CallName> = Calls[Name][0];
export type CallOutput<Name extends CallName> = Calls[Name][1];

export type Handshake =
  | { type: "challenge"; nonce: string }
  | { type: "welcome"; proof: string; sealed: string }
  | { type: "refused"; reason: Refusal; link: number };

export type FromBridge =
  | { type: "call"; id: number; name: CallName; input: unknown; agent?: Agent | undefined; refs: string }
  | { type: "cancel"; id: number }
  | ({ type: "overview" } & Overview)
  | { type: "wallet"; message: FromWallet }
  | { type: "pong" }
  | { type: "company"; others: boolean }
  | { type: "revoked" };
