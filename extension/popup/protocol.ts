import type { ErrorCode } from "../../api/contract/errors.ts";
import type { Level, Reach } from "../../api/contract/fields.ts";
import type { Overview } from "../../api/contract/link/messages.ts";
import type { WalletRequest } from "../../api/contract/operations/wallet.ts";

export interface ShownTab {
  id: number;
  title: string;
  /** Absent for a page that cannot be shared. */
  origin: string | undefined;
  inReach: boolean;
  blocked: boolean;
  stopped: boolean;
}

export interface Refused {
  action: string;
  code: ErrorCode;
  /** The origin that the call wanted to open. */
  site: string | undefined;
  at: number;
}

export interface AccessRequest {
  id: string;
  agent: string;
  want: "tab" | "site" | "control";
  site: string | undefined;
  reason: string;
}

export interface PopupState extends Overview {
  questions: AccessRequest[];
  walletRequests: WalletRequest[];
  patches: { id: string; title: string; what: string }[];
  paired: boolean;
  needsPairing: boolean;
  /** Pairing has just ended, and the user has not yet said whether to share the tab. */
  asking: boolean;
  connected: boolean;
  problem: string | undefined;
  token: string | undefined;
  port: number;
  on: boolean;
  level: Level;
  reach: Reach;
  allowed: string[];
  blocked: string[];
  front: ShownTab | undefined;
  tabsInReach: number;
  shared: ShownTab[];
  captures: { id: string; title: string; paused: boolean; secrets: boolean }[];
  refusals: Refused[];
}

export type Command =
  | { do: "pair"; token: string; port: number }
  | { do: "port"; port: number }
  | { do: "switch"; on: boolean }
  | { do: "level"; level: Level }
  | { do: "reach"; reach: Reach }
  | { do: "share"; tab: number; origin: string; level?: Level }
  | { do: "unshare"; tab: number }
  | { do: "allow" | "disallow" | "block" | "unblock"; site: string }
  | { do: "answer"; id: string; yes: boolean; tab: number; origin: string }
  | { do: "revoke" | "unpatch"; id: string }
  | { do: "sign"; id: string; approve: boolean }
  | { do: "stop"; capture: string }
  | { do: "unpair" | "decline" | "dismiss" };

export type Send = (command: Command) => Promise<boolean>;

export interface FromPopup {
  id: number;
  command: Command;
}

export interface ToPopup {
  state: PopupState;
  /** The command that this answers. */
  done?: number;
  error?: string;
}
