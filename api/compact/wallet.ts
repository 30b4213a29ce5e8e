import type { walletOperations } from "../contract/operations/wallet.ts";
import { walletFacts } from "../contract/wallet-text.ts";
import { lines, oneRow, words } from "./words.ts";
import type { Writers } from "./writers.ts";

export const walletWriters: Writers<keyof typeof walletOperations> = {
  list_wallet_requests: ({ requests, approval }) =>
    lines(
      ...requests.map((request) => {
        const { title, facts } = walletFacts(request);
        return oneRow(
          lines(
            `${request.id} ${title} (${request.state}, tab ${request.tab})`,
            ...facts.map(([name, value]) => `${name}: ${name === "Message" ? JSON.stringify(value) : value}`),
          ),
        );
      }),
      requests.length === 0
        ? "No signing requests."
        : approval === "user" && "[only the user can answer, in the popup]",
    ),
  answer_wallet_request: ({ state, transactionHash }) => words(state, transactionHash),
};
