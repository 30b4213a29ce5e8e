import * as z from "zod";
import { type ErrorCode, errorCodes } from "../errors.ts";
import { event } from "../events.ts";
import type { ActivityEntry, TokenInfo } from "../operations/agents.ts";
import { capabilities } from "../operations/bridge.ts";
import { pauseReason, stopReason } from "../operations/captures.ts";
import type { CallName } from "./calls.ts";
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
