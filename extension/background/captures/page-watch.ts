import type { EventOf } from "../../../api/contract/events.ts";
import { limits, waits } from "../../../api/contract/limits.ts";
import type { CaptureOrder } from "../../../api/contract/link/calls.ts";
import type { Agent } from "../../../api/contract/link/messages.ts";
import type { FieldSecrets } from "../../content/protocol.ts";
import type { Places } from "../../rules/reach.ts";
import { formsOf } from "../../rules/secret-fields.ts";
import type { OpenDocument } from "../documents/document-port.ts";
import type { Documents } from "../documents/documents.ts";
import { Call } from "../lifetime/call.ts";
import { type Release, releaseAll } from "../lifetime/signal.ts";
import { SecretMemory } from "../secrets/memory.ts";
import { framesOf } from "../tabs/frames.ts";

interface PageSink {
  step(event: EventOf<"step">, places: Places): void;
  /** Only for a capture that keeps secrets: all that its secret fields have held, for a report to take out. */
  fields(secrets: FieldSecrets): void;
  mayKeep(places: Places): boolean;
}

const longestTimerMs = 2 ** 31 - 1;

/** Is in each document of a recorded tab, to hear of steps, and of what secret fields hold before a form is sent. */
export class PageWatch {
  private readonly watching: Call;
  private readonly memory = new SecretMemory();
  private readonly names = new Set<string>();

  constructor(
    private readonly order: CaptureOrder,
    private readonly tabId: number,
    private readonly documents: Documents,
    private readonly agent: Agent,
    private readonly sink: PageSink,
  ) {
    this.watching = new Call(longestTimerMs, agent);
    this.watching.onEnd(documents.opened.on((doc) => doc.tabId === tabId && this.follow(doc)));
    for (const doc of documents.openIn(tabId)) this.follow(doc);
  }

  async enter(frameId: number, url: string): Promise<void> {
    if (!(frameId === 0 ? /^http/ : /^(http|blob:|about:(blank|srcdoc))/).test(url)) return;
    const settle = (call: Call) => this.documents.ask({ tabId: this.tabId, frameId }, "settle", {}, call);
    await Call.inBackground(limits.documentWaitMs, settle, this.agent);
  }

  async enterAll(): Promise<void> {
    const frames = await framesOf(this.tabId).catch(() => []);
    await Promise.all(frames.map(({ id, url }) => this.enter(id, url)));
  }

  /** Resolves when the steps so far have reached the sink. */
  flush(): Promise<void> {
    return this.documents.hearFrom(this.tabId, waits.secretFieldsMs);
  }

  stop(): void {
    this.watching.finish();
  }

  private follow(doc: OpenDocument): void {
    const { capture } = this.order;
    const release: Release = releaseAll(
      doc.noticed.on((notice) => {
        if ("step" in notice && notice.capture === capture)
          this.sink.step({ type: "step", ...notice.step, frame: doc.frameId || undefined }, doc.places);
      }),
      doc.fieldsChanged.on(() => this.noteFields(doc)),
    );
    this.watching.onEnd(release);
    this.noteFields(doc);
    // It fails when the document or the capture has ended.
    doc.ask("watchSteps", { capture }, this.watching, true).catch(() => {});
  }

  private noteFields(doc: OpenDocument): void {
    if (!this.order.secrets || !doc.fields || !this.sink.mayKeep(doc.places)) return;
    this.memory.fieldsHold(doc, this.tabId, doc.fields);
    for (const name of doc.fields.names) this.names.add(name);
    this.sink.fields({ values: this.memory.values.flatMap(formsOf), names: [...this.names] });
  }
}
