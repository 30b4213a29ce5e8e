import { type Release, releaseAll } from "./signal.ts";

/** A record for each tab in use. The listeners that the records share exist only while there is a record. */
export class PerTab<T> {
  private readonly records = new Map<number, T>();
  private unlisten: Release | undefined;

  constructor(private readonly listen: () => Release) {}

  get(tabId: number): T | undefined {
    return this.records.get(tabId);
  }

  /** The tab's record, which is made if there is none. */
  obtain(tabId: number, make: () => T): T {
    this.unlisten ??= this.listen();
    const record = this.records.get(tabId) ?? make();
    this.records.set(tabId, record);
    return record;
  }

  entries(): [tabId: number, record: T][] {
    return [...this.records];
  }

  delete(tabId: number): void {
    this.records.delete(tabId);
    if (this.records.size > 0) return;
    this.unlisten?.();
    this.unlisten = undefined;
  }
}

/** Counts who holds something, and says when nobody has held it for a while. */
export class Holds {
  private count = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private ended = false;

  constructor(
    private readonly idleMs: () => number,
    private readonly onIdle: () => void,
  ) {}

  get held(): boolean {
    return this.count > 0;
  }

  take(): Release {
    this.count++;
    clearTimeout(this.timer);
    return releaseAll(() => {
      if (--this.count === 0 && !this.ended) this.timer = setTimeout(this.onIdle, this.idleMs());
    });
  }

  /** What was held has gone, so `onIdle` is not called any more. */
  end(): void {
    this.ended = true;
    clearTimeout(this.timer);
  }
}
