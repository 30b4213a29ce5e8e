import * as z from "zod";
import { timeoutMs } from "../fields.ts";
import type { Operation } from "../operation.ts";

export const walletRequest = z.object({
  id: z.string(),
  method: z.enum(["personal_sign", "eth_signTypedData_v4", "eth_sendTransaction"]),
  state: z.enum(["waiting", "signing"]).describe("`signing` is approved, and with the signer."),
  tab: z.string(),
  origin: z.string().describe("By the browser's word, not the page's."),
  chainId: z.int(),
  account: z.string(),
  recipient: z.string().optional().describe("For typed data, the verifying contract. Absent for a new contract."),
  value: z.string().optional().describe("In wei."),
  ether: z.string().optional().describe("`value`, in the chain's own coin."),
  call: z.string().optional().describe("`data`, decoded, if it is a well-known token call."),
  data: z.string().optional(),
  terms: z.string().optional().describe("The gas, fees and nonce, where the page set them."),
  message: z.string().optional().describe("The text, or typed data as JSON."),
});

export type WalletRequest = z.infer<typeof walletRequest>;

const shared = { group: "Wallet", runs: "bridge" } as const;

export const walletOperations = {
  list_wallet_requests: {
    ...shared,
    summary: "List the signing requests that are waiting",
    description: "Only with `serve --wallet`.",
    method: "GET",
    path: "/v1/wallet/requests",
    access: "read",
    input: z.strictObject({}),
    output: z.object({
      requests: z.array(walletRequest),
      total: z.int(),
      approval: z.enum(["user", "agent"]).describe("Who may answer them."),
    }),
    example: {},
    command: "wallet list",
    tool: { needsWallet: true },
  },
  answer_wallet_request: {
    ...shared,
    summary: "Approve or reject a signing request",
    description: "Only with `approval: agent` in the wallet's config. Otherwise the user answers in the popup.",
    method: "POST",
    path: "/v1/wallet/requests/{id}",
    access: "control",
    input: z.strictObject({ id: z.string().max(64).describe("A request's id."), approve: z.boolean(), timeoutMs }),
    output: z.object({
      state: z
        .enum(["signed", "sent", "rejected", "signing"])
        .describe("`signing`: the signer had not answered in time, and may yet."),
      transactionHash: z.string().optional(),
    }),
    example: { id: "w0000000", approve: false },
    command: "wallet answer <id> <approve>",
    readings: {
      approve: { help: "approve or reject.", words: { approve: { approve: true }, reject: { approve: false } } },
    },
    tool: { needsWallet: true },
  },
} as const satisfies Record<string, Operation>;
