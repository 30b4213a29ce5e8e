import type { FromWallet, ToWallet } from "../contract/link/wallet.ts";
import type { Input, Output } from "../contract/operations.ts";

export interface WalletPeer {
  tellWallet(message: FromWallet): void;
}

/** All that the bridge knows of the wallet, whose code is loaded only with `--wallet`. */
export interface Wallet {
  origins: string[];
  hear(peer: WalletPeer, message: ToWallet): void;
  forget(peer: WalletPeer): void;
  list(): Output<"list_wallet_requests">;
  answer(input: Input<"answer_wallet_request">): Promise<Output<"answer_wallet_request">>;
}
