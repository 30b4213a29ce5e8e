import { setTimeout as delay } from "node:timers/promises";
import {
  type Address,
  formatTransactionRequest,
  type Hex,
  keccak256,
  parseTransaction,
  recoverTransactionAddress,
  serializeTransaction,
} from "viem";
import { limits, waits } from "../contract/limits.ts";
import { WalletError } from "./errors.ts";
import type { WantedTransaction } from "./intents.ts";
import { jsonRpc, type Rpc } from "./json-rpc.ts";
import type { Signer, Signing, Transaction } from "./signers/signer.ts";

/** What a page may ask a chain's node. None of these signs, sends or changes anything. */
export const readMethods: ReadonlySet<string> = new Set(
  `eth_blockNumber eth_call eth_estimateGas eth_feeHistory eth_gasPrice eth_maxPriorityFeePerGas eth_blobBaseFee eth_syncing
  web3_clientVersion eth_getBalance eth_getCode eth_getStorageAt eth_getProof eth_getTransactionCount eth_getLogs
  eth_getBlockByHash eth_getBlockByNumber eth_getBlockReceipts eth_getBlockTransactionCountByHash eth_getBlockTransactionCountByNumber
  eth_getTransactionByHash eth_getTransactionByBlockHashAndIndex eth_getTransactionByBlockNumberAndIndex eth_getTransactionReceipt`.split(
    /\s+/,
  ),
);

/** One chain's node, and the turn that each account's transactions take on it. */
export class Chain {
  readonly ask: Rpc;
  private readonly turns = new Map<Address, Promise<unknown>>();
  private readonly sent = new Map<Address, { nonce: number; hash: Hex; at: number }>();

  constructor(
    readonly id: number,
    url: string,
  ) {
    this.ask = jsonRpc(
      url,
      limits.timeoutMs,
      (status) =>
        new WalletError(
          "chainDisconnected",
          `The node of chain ${id} ${status ? `answered HTTP ${status}` : "cannot be reached"}.`,
        ),
    );
  }

  /** Completes, signs and sends a transaction. An account's go one at a time, so that each gets its own nonce. */
  send(wanted: WantedTransaction, signer: Signer, signing: Signing): Promise<Hex> {
    const run = (): Promise<Hex> => this.sendNow(wanted, signer, signing);
    const sending = (this.turns.get(signing.account) ?? Promise.resolve()).then(run, run);
    this.turns.set(signing.account, sending);
    return sending;
  }

  private async sendNow(wanted: WantedTransaction, signer: Signer, signing: Signing): Promise<Hex> {
    const { account, signal } = signing;
    const next = await this.nextNonce(account);
    const transaction = await this.complete(wanted, Number(wanted.nonce ?? next));
    signal.throwIfAborted();
    const serializedTransaction = (await signer.signTransaction(transaction, signing)) as `0x02${string}`;
    const { r: _, s: __, v: ___, yParity: ____, ...unsigned } = parseTransaction(serializedTransaction);
    const isWhatWasAsked = serializeTransaction(unsigned as never) === serializeTransaction(transaction as never);
    if (!isWhatWasAsked || (await recoverTransactionAddress({ serializedTransaction })) !== account) {
      throw new WalletError("internal", "The signer signed something else, so nothing was sent.");
    }
    signal.throwIfAborted();
    const hash = keccak256(serializedTransaction);
    const remember = (): void => {
      if (transaction.nonce === next) this.sent.set(account, { nonce: next, hash, at: Date.now() });
    };
    await this.ask("eth_sendRawTransaction", [serializedTransaction]).catch((error: WalletError) => {
      if (error.code !== 4901) throw error;
      remember();
      throw new WalletError(
        error.code,
        `${error.message} It may have got the transaction ${hash}, so look before you send it again.`,
      );
    });
    remember();
    return hash;
  }

  /** The last transaction counts only if the node knows it. One that was dropped, or reverted with a test chain, would leave a gap. */
  private async nextNonce(account: Address): Promise<number> {
    const last = this.sent.get(account);
    for (; ; await delay(waits.nodePollMs)) {
      const counted = Number(await this.ask<Hex>("eth_getTransactionCount", [account, "pending"]));
      if (!last || counted > last.nonce) return counted;
      if (await this.ask("eth_getTransactionByHash", [last.hash])) return last.nonce + 1;
      if (Date.now() > last.at + waits.nodeLagMs) return counted;
    }
  }

  private async complete(wanted: WantedTransaction, nonce: number): Promise<Transaction> {
    const quantity = async (method: string, ...params: unknown[]): Promise<bigint> =>
      BigInt(await this.ask<Hex>(method, params));
    const { from } = wanted;
    const core = { to: wanted.to || undefined, value: wanted.value ?? 0n, data: wanted.data ?? "0x" };
    const [nodeChain, gas, { baseFeePerGas }] = await Promise.all([
      quantity("eth_chainId"),
      wanted.gas ?? quantity("eth_estimateGas", { from, ...formatTransactionRequest(core) }),
      this.ask<{ baseFeePerGas?: Hex }>("eth_getBlockByNumber", ["latest", false]),
    ]);
    if (nodeChain !== BigInt(this.id))
      throw new WalletError("chainDisconnected", `The node for chain ${this.id} is on chain ${nodeChain}.`);
    const common = { ...core, chainId: this.id, nonce, gas };
    if (!baseFeePerGas || wanted.type === 0n || (typeof wanted.gasPrice === "bigint" && !wanted.maxFeePerGas)) {
      return { ...common, gasPrice: wanted.gasPrice ?? (await quantity("eth_gasPrice")) };
    }
    const tip = wanted.maxPriorityFeePerGas ?? (await quantity("eth_maxPriorityFeePerGas"));
    const maxFeePerGas = wanted.maxFeePerGas ?? 2n * BigInt(baseFeePerGas) + tip;
    return { ...common, maxFeePerGas, maxPriorityFeePerGas: tip < maxFeePerGas ? tip : maxFeePerGas };
  }
}
