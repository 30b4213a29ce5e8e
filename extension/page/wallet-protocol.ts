import type { ProviderAnswer, ProviderEvent } from "../../api/contract/link/wallet.ts";

/** Events on `window`, between the provider in the page's world and its relay. Their detail is JSON. */
export const upEvent = "pillion-wallet-up";
export const downEvent = "pillion-wallet-down";

export interface PageRequest {
  id: number;
  method: string;
  params: unknown;
}

/** `welcome` says that this document may have the wallet, and `gone` that it may not, or no longer. */
export type ToProvider = ({ id: number } & ProviderAnswer) | ProviderEvent | { state: "welcome" | "gone" };

/** Between the relay and the background. The relay echoes `sync`, once the page has dealt with all before it. */
export type ToRelay = ToProvider | "sync";
export type FromRelay = { request: string } | "sync";
