import type { Event } from "../../../api/contract/events.ts";
import { limits, waits } from "../../../api/contract/limits.ts";
import type { Delivery } from "../../../api/contract/link/messages.ts";
import type { Uplink } from "../link/link.ts";

const batchEvents = 500;
const batchChars = 1_000_000;

/** Sends a capture's events in batches, and counts what had to be left out. */
export class Outbox {
  private events: Delivery[] = [];
  private chars = 0;
  private readonly losses = new Map<string, number>();
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly capture: string,
    private readonly uplink: Uplink,
  ) {}

  add(event: Event, data?: string): void {
    if (this.uplink.backlog() > limits.linkBacklogBytes) return void this.lose(1, "the bridge could not keep up");
    this.events.push({ event, data });
    this.chars += (data?.length ?? 0) + ("text" in event ? event.text.length : 0);
    if (this.events.length >= batchEvents || this.chars >= batchChars) this.flush();
    else this.timer ??= setTimeout(() => this.flush(), waits.batchMs);
  }

  /** Losses with one reason are summed into one `gap` a batch. */
  lose(count: number, reason: string): void {
    this.losses.set(reason, (this.losses.get(reason) ?? 0) + count);
    this.timer ??= setTimeout(() => this.flush(), waits.batchMs);
  }

  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const { capture, events } = this;
    for (const [reason, lost] of this.losses) events.push({ event: { type: "gap", time: Date.now(), lost, reason } });
    this.losses.clear();
    this.events = [];
    this.chars = 0;
    if (events.length > 0) this.uplink.send({ type: "events", capture, events });
  }
}
