import { PillionError } from "../../../api/contract/errors.ts";
import { limits } from "../../../api/contract/limits.ts";
import type { AccessRequest } from "../../popup/protocol.ts";
import type { Call } from "../lifetime/call.ts";
import { Signal } from "../lifetime/signal.ts";

/** What agents are waiting for the user to answer in the popup. */
export class AccessRequests {
  readonly changed = new Signal();
  private readonly open = new Map<string, { question: AccessRequest; settle(answer: Answer): void }>();

  popupRows(): AccessRequest[] {
    return Array.from(this.open.values(), ({ question }) => question);
  }

  find(id: string): AccessRequest | undefined {
    return this.open.get(id)?.question;
  }

  /** The question is withdrawn when its call ends. */
  ask(asked: Omit<AccessRequest, "id" | "agent">, call: Call): Promise<Answer> {
    if (this.open.size >= limits.accessRequests) {
      throw new PillionError(
        "too_large",
        `The user has ${limits.accessRequests} requests to answer already.`,
        "Wait for those.",
      );
    }
    const id = crypto.randomUUID();
    const { promise, resolve: settle } = Promise.withResolvers<Answer>();
    this.open.set(id, { question: { id, agent: { id: call.agent.id, name: call.agent.name }, ...asked }, settle });
    call.onEnd(() => {
      this.open.delete(id);
      this.changed.emit();
    });
    this.changed.emit();
    return call.within(promise);
  }

  answer(id: string, answer: Answer): void {
    this.open.get(id)?.settle(answer);
  }
}

/** The tab that the user granted, if a tab it was, or why nothing was granted. */
export type Answer = { tabId: number | undefined } | PillionError;
