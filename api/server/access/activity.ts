import { EventEmitter } from "node:events";
import { limits } from "../../contract/limits.ts";
import type { ActivityEntry } from "../../contract/operations/agents.ts";

/** Who did what since the bridge started. It holds no input, so no typed value or secret can get into it. */
export class Activity extends EventEmitter<{ changed: [] }> {
  dropped = 0;
  private readonly entries: ActivityEntry[] = [];

  add(call: Omit<ActivityEntry, "time" | "count">): void {
    const last = this.entries.at(-1);
    const repeats =
      last &&
      (["agent", "token", "operation", "tab", "site", "outcome"] as const).every((key) => last[key] === call[key]);
    if (repeats) Object.assign(last, { time: Date.now(), count: last.count + 1 });
    else this.entries.push({ time: Date.now(), ...call, count: 1 });
    if (this.entries.length > limits.activity) this.dropped += this.entries.splice(0, limits.activity / 10).length;
    this.emit("changed");
  }

  newestFirst(most: number = limits.activity): ActivityEntry[] {
    return this.entries.slice(-most).reverse();
  }
}
