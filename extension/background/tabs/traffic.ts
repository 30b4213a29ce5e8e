import { limits } from "../../../api/contract/limits.ts";
import type { Call } from "../lifetime/call.ts";
import { Signal } from "../lifetime/signal.ts";

/** Counts the requests that have had no response yet. */
export class Traffic {
  private readonly waiting = new Set<unknown>();
  private readonly changed = new Signal();

  began(request: unknown): void {
    this.waiting.add(request);
    this.changed.emit();
  }

  answered(request: unknown): void {
    if (this.waiting.delete(request)) this.changed.emit();
  }

  /** Their page has gone, and not all of them will say so. */
  forget(): void {
    this.waiting.clear();
    this.changed.emit();
  }

  /** Resolves once none has been waiting for a while. */
  quiet(call: Call): Promise<void> {
    return new Promise((resolve) => {
      let timer: ReturnType<typeof setTimeout> | undefined;
      const review = (): void => {
        clearTimeout(timer);
        if (this.waiting.size === 0) timer = setTimeout(resolve, limits.quietMs);
      };
      call.onEnd(this.changed.on(review));
      review();
    });
  }
}
