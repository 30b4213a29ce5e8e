import * as z from "zod";
import type { WalletRequest } from "../operations/wallet.ts";

/** `page` is one document's provider. `params` is JSON, as the page gave it. */
export const toWallet = z.discriminatedUnion("do", [
  z.object({
    do: z.literal("call"),
    call: z.int(),
    page: z.int(),
    tab: z.string(),
    origin: z.string(),
    method: z.string(),
    params: z.string(),
  }),
  z.object({ do: z.literal("page_gone"), page: z.int() }),
  z.object({ do: z.literal("decide"), id: z.string(), approve: z.boolean() }),
]);

export interface ProviderError {
  code: number;
  message: string;
  data?: unknown;
}

export type ProviderAnswer = { result: unknown } | { error: ProviderError };
export type ProviderEvent = { event: "chainChanged"; data: string } | { event: "accountsChanged"; data: string[] };

export type ToWallet = z.infer<typeof toWallet>;
export type FromWallet =
  | ({ do: "answer"; call: number } & ProviderAnswer)
  | ({ do: "emit"; origin: string } & ProviderEvent)
  | { do: "show"; requests: (WalletRequest & { callId: number })[] };
