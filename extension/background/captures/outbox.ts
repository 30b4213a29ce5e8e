import type { Event } from "../../../api/contract/events.ts";
import { limits, waits } from "../../../api/contract/limits.ts";
import type { CaptureOrder } from "../../../api/contract/link/calls.ts";
import { OneAtATime } from "../lifetime/one-at-a-time.ts";
import type { Uplink } from "../link/link.ts";
import { finishDelivery, type Recorded } from "../secrets/exit.ts";
import type { Secrets } from "../secrets/secrets.ts";

const batchEvents = 500;
const batchChars = 1_000_000;

/** Sends a capture's events in batches, once the secrets in them are known, and counts what had to be left out. */
export class Outbox {
  private batches: { events: Recorded[]; chars: number }[] = [];
  private unsentChars = 0;
  private readonly losses = new Map<string, number>();
  private readonly sending = new OneAtATime();
  private timer: ReturnType<typeof setTimeout> | undefined;
  private closed = false;

  constructor(
    private readonly order: CaptureOrder,
    private readonly tabId: number,
    private readonly secrets: Secrets,
    private readonly uplink: Uplink,
  ) {}

  add(event: Event, bytes?: string): void {
    if ("headers" in event) this.secrets.learnHeaders(event.headers);
    if (this.uplink.backlog() + this.unsentChars > limits.linkBacklogBytes)
      return void this.lose(1, "the bridge could not keep up");
    this.hold({ event, bytes });
    this.timer ??= setTimeout(() => this.flush(), waits.batchMs);
  }

  /** Losses with one reason are summed into one `gap` a batch. */
  lose(count: number, reason: string): void {
    this.losses.set(reason, (this.losses.get(reason) ?? 0) + count);
    this.timer ??= setTimeout(() => this.flush(), waits.batchMs);
  }

  /** Resolves when all that was added has been sent. */
  flush(): Promise<void> {
    return this.sending.run(async () => {
      clearTimeout(this.timer);
      this.timer = undefined;
      for (const [reason, lost] of this.losses) this.hold({ event: { type: "gap", time: Date.now(), lost, reason } });
      this.losses.clear();
      const { order, tabId, secrets } = this;
      const batches = this.batches.splice(0);
      if (batches.length > 0 && !order.secrets) await secrets.catchUp(tabId);
      const knownFor = ({ type }: Event) =>
        order.secrets ? undefined : secrets.known(tabId, type === "response_body" ? "usual" : "drafts");
      for (const batch of this.closed ? [] : batches) {
        this.unsentChars -= batch.chars;
        const events = batch.events.map((recorded) => finishDelivery(recorded, knownFor(recorded.event)));
        this.uplink.send({ type: "events", capture: order.capture, events });
      }
    });
  }

  /** The link has dropped. What is held must not go out on the next one, by when its secrets may be forgotten. */
  close(): void {
    this.closed = true;
  }

  private hold(recorded: Recorded): void {
    let batch = this.batches.at(-1);
    if (!batch || batch.events.length >= batchEvents || batch.chars >= batchChars) {
      batch = { events: [], chars: 0 };
      this.batches.push(batch);
    }
    const chars = (recorded.bytes?.length ?? 0) + ("text" in recorded.event ? recorded.event.text.length : 0);
    batch.events.push(recorded);
    batch.chars += chars;
    this.unsentChars += chars;
  }
}
