import { PillionError } from "../../../api/contract/errors.ts";
import type {
  ContentCalls,
  Ended,
  FieldSecrets,
  FromContent,
  Leased,
  Notice,
  Shown,
  ToContent,
} from "../../content/protocol.ts";
import type { Places } from "../../rules/reach.ts";
import type { Call } from "../lifetime/call.ts";
import { Signal } from "../lifetime/signal.ts";
import type { RefNumbers } from "./ref-numbers.ts";

/** The document went away with the call unanswered. */
export class DocumentGone extends Error {}

/** The call did not start, because the document is being left. It is safe to send it to the next one. */
export class NotStarted extends Error {}

export interface DocumentPort {
  postMessage(message: ToContent | Leased | Shown | Ended): void;
  disconnect(): void;
  onMessage: { addListener(listener: (message: FromContent) => void): void };
  onDisconnect: { addListener(listener: () => void): void };
}

/** One document, through the port of its content script. The port dies with it, so nothing can reach its successor. */
export class OpenDocument {
  /** Rejects when the document goes away. */
  readonly gone: Promise<never>;
  /** Resolves when its HTML has all arrived. */
  readonly parsed: Promise<void>;
  /** Its latest report of its secret fields. */
  fields: FieldSecrets | undefined;
  readonly fieldsChanged = new Signal();
  /** It wants to know how answers would show some texts. */
  readonly askedToShow = new Signal<[texts: string[], reply: (shown: string[]) => void]>();
  readonly noticed = new Signal<[Notice]>();
  loading = true;
  /** At its last answer, it was hidden and had never drawn. */
  undrawn = false;
  readonly attachedAt = Date.now();
  private readonly end = Promise.withResolvers<never>();
  private readonly pending = new Map<number, PromiseWithResolvers<unknown> & { begun?: true; holds?: true }>();
  private readonly closing = new Set<() => void>();
  private alive = true;
  private lastCall = 0;

  constructor(
    private readonly port: DocumentPort,
    private readonly refs: RefNumbers,
    readonly tabId: number,
    readonly frameId: number,
    /** Empty until `Documents` has asked the browser. */
    public places: Places = [],
  ) {
    const parsed = Promise.withResolvers<void>();
    this.parsed = parsed.promise;
    this.gone = this.end.promise;
    this.gone.catch(() => {});
    port.onMessage.addListener((message: FromContent) => {
      if (message === "parsed") {
        this.loading = false;
        return parsed.resolve();
      }
      if ("undrawn" in message) return void Object.assign(this, message);
      if ("fields" in message) {
        this.fields = message.fields;
        return this.fieldsChanged.emit();
      }
      if ("show" in message) {
        const { show, question } = message;
        return this.askedToShow.emit(show, (shown) => this.alive && port.postMessage({ shown, question }));
      }
      if ("lease" in message) return port.postMessage({ leased: refs.lease(message.lease) });
      if ("notice" in message) return this.noticed.emit(message.notice);
      const call = this.pending.get(message.id);
      if ("begun" in message) return void Object.assign(call ?? {}, { begun: true });
      if ("holds" in message) return void Object.assign(call ?? {}, { holds: true });
      this.pending.delete(message.id);
      if ("leaving" in message) call?.reject(new NotStarted());
      else if ("error" in message) call?.reject(PillionError.from(message.error));
      else call?.resolve(message.value);
    });
    port.onDisconnect.addListener(() => {
      // Chromium logs an unchecked error when a page enters the back-forward cache.
      void chrome.runtime.lastError;
      this.close();
    });
  }

  get isAlive(): boolean {
    return this.alive;
  }

  async ask<Name extends keyof ContentCalls>(
    name: Name,
    input: ContentCalls[Name][0],
    call: Call,
    committed = false,
  ): Promise<ContentCalls[Name][1]> {
    call.signal.throwIfAborted();
    if (!this.alive) throw new NotStarted();
    const id = ++this.lastCall;
    const answer: PromiseWithResolvers<unknown> & { holds?: true } = Promise.withResolvers();
    try {
      this.port.postMessage({ id, name, input, deadline: call.deadline, letter: this.refs.letter, committed });
    } catch {
      this.close();
      throw new NotStarted();
    }
    this.pending.set(id, answer);
    try {
      return (await call.within(answer.promise)) as ContentCalls[Name][1];
    } finally {
      const unanswered = this.pending.delete(id);
      if (unanswered || answer.holds) call.onEnd(() => this.tellEnded(id));
    }
  }

  private tellEnded(id: number): void {
    try {
      if (this.alive) this.port.postMessage({ ended: id });
    } catch {
      this.close();
    }
  }

  /** Waits for work that is done in this document by other means, and for at most `ms` after the document has gone. */
  outlive<T>(work: Promise<T>, ms: number): Promise<T> {
    return new Promise((resolve, reject) => {
      const giveUp = (): void => void setTimeout(() => reject(new DocumentGone()), ms);
      if (this.alive) this.closing.add(giveUp);
      else giveUp();
      work.then(resolve, reject).finally(() => this.closing.delete(giveUp));
    });
  }

  close(): void {
    if (!this.alive) return;
    this.alive = false;
    this.port.disconnect();
    for (const notify of this.closing) notify();
    this.end.reject(new DocumentGone());
    for (const { reject, begun } of this.pending.values()) reject(begun ? new DocumentGone() : new NotStarted());
  }
}
