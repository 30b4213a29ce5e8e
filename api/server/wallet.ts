import { PillionError } from "../contract/errors.ts";
import type { FromWallet, ToWallet } from "../contract/link/wallet.ts";
import type { Input, Output } from "../contract/operations.ts";
import type { Bridge } from "./bridge.ts";
import type { Handlers } from "./handlers/handler.ts";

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

export function connectWallet({ wallet, browsers, activity }: Bridge): void {
  if (!wallet) return;
  browsers.on("left", (browser) => wallet.forget(browser));
  browsers.on("wallet", (browser, message) => {
    if (message.do === "decide")
      activity.add({
        agent: "You, in the popup",
        token: "session",
        operation: `${message.approve ? "approve" : "reject"}_wallet_request`,
        outcome: "ok",
      });
    wallet.hear(browser, message);
  });
}

function walletOf({ wallet }: Bridge): Wallet {
  if (wallet) return wallet;
  throw new PillionError("not_found", "The wallet is off.", "The user turns it on with `pillion serve --wallet FILE`.");
}

export const walletHandlers: Handlers<"list_wallet_requests" | "answer_wallet_request"> = {
  list_wallet_requests: (_, { bridge }) => walletOf(bridge).list(),
  answer_wallet_request: (input, { bridge }) => walletOf(bridge).answer(input),
};
