import { PillionError } from "../contract/errors.ts";
import { limits } from "../contract/limits.ts";
import { randomId } from "../contract/link/proof.ts";
import type { WalletRequest } from "../contract/operations/wallet.ts";
import { WalletError } from "./errors.ts";

export interface Held<Owner> {
  request: WalletRequest;
  owner: Owner;
  /** Gives the signature or the transaction's hash, and nothing for a rejection. */
  decide(approve: boolean): Promise<string | undefined>;
}

/** The signing requests, from when a page asks until it has its answer or has gone. */
export class Requests<Owner> {
  private readonly held = new Map<string, Held<Owner>>();

  constructor(private readonly changed: (owner: Owner) => void) {}

  all(): Held<Owner>[] {
    return [...this.held.values()];
  }

  /** Each is answered once, so a second approval signs nothing. */
  waiting(id: string): Held<Owner> {
    const found = this.held.get(id);
    if (found?.request.state === "waiting") return found;
    throw new PillionError(
      "not_found",
      `No request "${id}" is waiting.`,
      "It has been answered, or its page has gone. List the wallet's requests.",
    );
  }

  /** Runs `sign` only once the request has been approved. */
  hold(
    asked: Omit<WalletRequest, "id" | "state">,
    owner: Owner,
    pageGone: AbortSignal,
    sign: () => Promise<string>,
  ): Promise<string> {
    pageGone.throwIfAborted();
    if (this.all().filter(({ request }) => request.origin === asked.origin).length >= limits.walletRequests) {
      throw new WalletError("limitExceeded", `This site has ${limits.walletRequests} signing requests open already.`);
    }
    const request: WalletRequest = { id: `w${randomId(7)}`, state: "waiting", ...asked };
    let drop = (): void => {};
    return new Promise<string>((resolve, reject) => {
      drop = () => reject(pageGone.reason);
      pageGone.addEventListener("abort", drop);
      const decide = async (approve: boolean): Promise<string | undefined> => {
        request.state = "signing";
        if (!approve) return void reject(new WalletError("rejected", "The request was rejected."));
        this.changed(owner);
        const signing = sign();
        signing.then(resolve, reject);
        return signing;
      };
      this.held.set(request.id, { request, owner, decide });
      this.changed(owner);
    }).finally(() => {
      pageGone.removeEventListener("abort", drop);
      this.held.delete(request.id);
      this.changed(owner);
    });
  }
}
