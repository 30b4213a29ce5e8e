import { PillionError } from "../../contract/errors.ts";
import { limits } from "../../contract/limits.ts";
import type { Bridge } from "../bridge.ts";
import type { Wallet } from "../wallet.ts";
import type { Call, Handlers } from "./handler.ts";

function walletOf({ wallet }: Bridge): Wallet {
  if (wallet) return wallet;
  throw new PillionError("not_found", "The wallet is off.", "The user turns it on with `pillion serve --wallet FILE`.");
}

/** The tab as the caller has it. The browser refuses one that is out of the caller's reach. */
async function tabFor({ bridge, caller }: Call, tab: string): Promise<{ id: string; level?: string }> {
  return bridge.browsers.choose({ tab }).call("get_tab", { tab, timeoutMs: limits.timeoutMs }, caller);
}

const outOfReach = ["tab_not_shared", "site_not_allowed", "stopped_by_user", "tab_not_found"];

export const walletHandlers: Handlers<"list_wallet_requests" | "answer_wallet_request"> = {
  async list_wallet_requests(_, call) {
    const { requests: all, approval } = walletOf(call.bridge).list();
    const tabs = await Promise.all(
      all.map(({ tab }) =>
        tabFor(call, tab).catch((error) => (outOfReach.includes(error.code) ? undefined : Promise.reject(error))),
      ),
    );
    const requests = all.filter((_, index) => tabs[index]);
    return { requests, total: requests.length, approval };
  },

  async answer_wallet_request(input, call) {
    const wallet = walletOf(call.bridge);
    const { requests, approval } = wallet.list();
    const request = requests.find(({ id }) => id === input.id);
    if (request && approval === "agent" && (await tabFor(call, request.tab)).level === "read")
      throw new PillionError(
        "read_only",
        "Answering needs control of the request's tab.",
        "Ask for it with request_access.",
      );
    return wallet.answer(input);
  },
};
