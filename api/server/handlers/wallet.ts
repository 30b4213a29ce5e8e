import { PillionError } from "../../contract/errors.ts";
import type { Bridge } from "../bridge.ts";
import type { Wallet } from "../wallet.ts";
import type { Handlers } from "./handler.ts";

function walletOf({ wallet }: Bridge): Wallet {
  if (wallet) return wallet;
  throw new PillionError("not_found", "The wallet is off.", "The user turns it on with `pillion serve --wallet FILE`.");
}

export const walletHandlers: Handlers<"list_wallet_requests" | "answer_wallet_request"> = {
  list_wallet_requests: (_, { bridge }) => walletOf(bridge).list(),
  answer_wallet_request: (input, { bridge }) => walletOf(bridge).answer(input),
};
