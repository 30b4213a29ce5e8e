import { createHash, randomBytes, sign } from "node:crypto";
import { once } from "node:events";
import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { text as readText } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import type { Address, Hex } from "viem";
import { limits, waits } from "../../contract/limits.ts";
import { shorten } from "../../contract/paging.ts";
import type { SignerConfig } from "../config.ts";
import { WalletError } from "../errors.ts";
import type { Signer, Signing } from "./signer.ts";

/** The first answer and a poll's name these differently. */
interface Progress {
  request_id?: string;
  status: string;
  signature?: Hex;
  signed_data?: Hex;
  message?: string;
  error_message?: string;
}

interface SignerPage {
  signers: { address: Address; enabled: boolean }[] | null;
  has_more: boolean;
}

const pollFailures = 10;
const pageSize = 100;

function refusal(status: number, body: string): WalletError {
  // Its middleware answers in plain text, and its handlers in JSON.
  const words = shorten(/"error":\s*"((?:[^"\\]|\\.)*)"/.exec(body)?.[1] ?? body.trim(), 300);
  const code =
    status === 403 && /rule/i.test(words)
      ? "rejected"
      : ([401, 403, 404, 409].includes(status) && "unauthorized") ||
        (status === 400 && "invalidParams") ||
        (status === 429 && "limitExceeded");
  return new WalletError(
    code || (status > 500 ? "disconnected" : "internal"),
    `The signer answered ${status}: ${words}`,
  );
}

export function remoteSigner({
  url,
  apiKeyId,
  privateKeyFile: apiKey,
  caFile: ca,
  clientCertFile: cert,
  clientKeyFile: key,
}: SignerConfig<"remote-signer">): Signer {
  async function send<T>(route: string, payload?: object): Promise<T> {
    const target = new URL(url.replace(/\/+$/, "") + route);
    const [method, body] = payload ? ["POST", JSON.stringify(payload)] : ["GET", ""];
    const [timestamp, nonce] = [String(Date.now()), randomBytes(16).toString("hex")];
    const statement = [
      timestamp,
      nonce,
      method,
      target.pathname + target.search,
      createHash("sha256").update(body).digest("hex"),
    ].join("|");
    const headers = {
      ...{ "x-api-key-id": apiKeyId, "x-timestamp": timestamp, "x-nonce": nonce },
      "x-signature": sign(null, Buffer.from(statement), apiKey).toString("base64"),
      ...(payload && { "content-type": "application/json" }),
    };
    const options = { method, headers, ca, cert, key, agent: false, signal: AbortSignal.timeout(2 * limits.timeoutMs) };
    let response: IncomingMessage;
    let answer: string;
    try {
      [response] = await once(
        (target.protocol === "https:" ? httpsRequest : httpRequest)(target, options).end(body),
        "response",
      );
      answer = await readText(response);
    } catch (error) {
      throw new WalletError("disconnected", `The signer cannot be reached (${(error as NodeJS.ErrnoException).code}).`);
    }
    if (response.statusCode !== 200) throw refusal(response.statusCode ?? 0, answer);
    return JSON.parse(answer);
  }

  /** Asks once, and then only polls, while a person or a rule decides. */
  async function signed(
    type: string,
    payload: object,
    field: "signature" | "signed_data",
    { account, chainId, signal }: Signing,
  ): Promise<Hex> {
    let progress = await send<Progress>("/api/v1/evm/sign", {
      chain_id: String(chainId),
      signer_address: account,
      sign_type: type,
      payload,
    });
    const route = `/api/v1/evm/requests/${encodeURIComponent(progress.request_id ?? "")}`;
    let failures = 0;
    const deadline = Date.now() + limits.signerWaitMs;
    for (
      let wait: number = waits.signerFirstPollMs;
      /^(pending|authorizing|signing)$/.test(progress.status);
      wait = Math.min(2 * wait, waits.signerLongestPollMs)
    ) {
      if (Date.now() > deadline)
        throw new WalletError(
          "rejected",
          `Nobody approved it at the signer within ${limits.signerWaitMs / 60_000} minutes.`,
        );
      await delay(wait, undefined, { signal });
      // The request can still be approved at the signer, so a poll or two that fail do not end the wait.
      progress = await send<Progress>(route).then(
        (polled) => {
          failures = 0;
          return polled;
        },
        (error) => (++failures < pollFailures ? progress : Promise.reject(error)),
      );
    }
    const result = progress.status === "completed" && progress[field];
    if (result) return result;
    const why = progress.message ?? progress.error_message ?? "it gave no reason";
    throw new WalletError(
      progress.status === "rejected" ? "rejected" : /locked/i.test(why) ? "unauthorized" : "internal",
      `The signer: ${progress.status}, ${why}`,
    );
  }

  return {
    async accounts() {
      const all: Address[] = [];
      for (let offset = 0; ; ) {
        const { signers, has_more } = await send<SignerPage>(`/api/v1/evm/signers?limit=${pageSize}&offset=${offset}`);
        all.push(...(signers ?? []).filter(({ enabled }) => enabled).map(({ address }) => address));
        offset += signers?.length ?? 0;
        if (!has_more || !signers?.length) return all;
        if (offset >= limits.walletAccounts)
          throw new WalletError("limitExceeded", `The signer has over ${limits.walletAccounts} accounts.`);
      }
    },
    signMessage: (message, signing) => signed("personal", { message }, "signature", signing),
    signTypedData({ domain, ...rest }, signing) {
      const chainId = domain?.chainId === undefined ? undefined : String(BigInt(domain.chainId as number));
      return signed("typed_data", { typed_data: { ...rest, domain: { ...domain, chainId } } }, "signature", signing);
    },
    signTransaction({ nonce, gas, to, value, data, gasPrice, maxFeePerGas, maxPriorityFeePerGas }, signing) {
      const fees =
        gasPrice === undefined
          ? { txType: "eip1559", gasFeeCap: `${maxFeePerGas}`, gasTipCap: `${maxPriorityFeePerGas}` }
          : { txType: "legacy", gasPrice: `${gasPrice}` };
      return signed(
        "transaction",
        { transaction: { ...fees, nonce, gas: Number(gas), to, value: `${value}`, data } },
        "signed_data",
        signing,
      );
    },
  };
}
