import { PillionError } from "../../../api/contract/errors.ts";
import { limits } from "../../../api/contract/limits.ts";
import type { DialogSeen } from "../../../api/contract/operations/actions.ts";
import { shortenSafely } from "../../rules/safe-cuts.ts";
import type { Call } from "../lifetime/call.ts";
import { Signal } from "../lifetime/signal.ts";

export interface OpenDialog {
  type: "alert" | "confirm" | "prompt" | "beforeunload";
  message: string;
  /** The document that opened it. */
  url: string;
  /** An agent's action opened it. */
  agents?: boolean;
  answer(accept: boolean, text: string | undefined): Promise<void>;
}

/** The dialogs that are known to be open. Only some browsers tell. */
export class Dialogs {
  readonly opened = new Signal<[tabId: number, dialog: OpenDialog]>();
  /** In a browser where a dialog cannot stay open. */
  readonly answeredAtOnce = new Signal<[tabId: number, dialog: DialogSeen]>();
  /** Says what became of a dialog that an action opened, and nothing of the user's own. */
  claim: (tabId: number, dialog: OpenDialog) => "answered" | "left open" | undefined = () => undefined;
  /** Redacts a message as it arrives, since it is cut before it reaches the exit. */
  redact: (tabId: number, message: string) => string = (_, message) => message;
  private readonly byTab = new Map<number, OpenDialog>();

  private readonly expected = new Map<number, number>();

  /** Takes any dialog that opens during the call, or just after it, for the agent's. */
  expect(tabId: number, call: Call): void {
    this.expected.set(tabId, call.deadline);
    call.onEnd(() => this.expected.set(tabId, Date.now() + limits.dialogMs));
  }

  wasAnswered(tabId: number, dialog: DialogSeen): void {
    this.answeredAtOnce.emit(tabId, { ...dialog, message: this.redact(tabId, dialog.message) });
  }

  open(tabId: number, dialog: OpenDialog): void {
    dialog.message = this.redact(tabId, dialog.message);
    const claimed = this.claim(tabId, dialog);
    if (claimed === "answered") return;
    dialog.agents = claimed !== undefined || Date.now() < (this.expected.get(tabId) ?? 0);
    this.byTab.set(tabId, dialog);
    this.opened.emit(tabId, dialog);
  }

  close(tabId: number): void {
    this.byTab.delete(tabId);
  }

  find(tabId: number): OpenDialog | undefined {
    return this.byTab.get(tabId);
  }

  /** Runs `work` unless a dialog holds the page up, and gives up on it if one opens. */
  async unlessOpen<T>(tabId: number, work: () => Promise<T>): Promise<T> {
    const already = this.find(tabId);
    if (already) throw blockedBy(already, "Nothing ran.");
    const { promise: blocked, reject } = Promise.withResolvers<never>();
    const release = this.opened.on(
      (id, dialog) => id === tabId && reject(blockedBy(dialog, "What had begun goes on once it is answered.")),
    );
    return Promise.race([work(), blocked]).finally(release);
  }
}

function blockedBy({ type, message, agents }: OpenDialog, effect: string): PillionError {
  return new PillionError(
    "dialog_open",
    `The page is showing a dialog (${agents ? `${type} ${JSON.stringify(shortenSafely(message, 200))}` : type}). ${effect}`,
    agents ? "Answer it with the dialog call." : "Wait for the user to answer the dialog.",
  );
}
