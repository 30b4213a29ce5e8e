import { waits } from "../../../api/contract/limits.ts";

interface Request {
  announce(): void;
}

/**
 * The requests that have begun and have no event yet. A request's real headers come a moment after it, so waiting for
 * them saves an event, and lets the secrets in them be found in its URL. Requests stay in the order of their beginning.
 */
export class Unannounced {
  private readonly since = new Map<Request, number>();
  private timer: ReturnType<typeof setTimeout> | undefined;

  add(request: Request): void {
    this.since.set(request, Date.now());
    this.schedule();
  }

  announceUpTo(last: Request): void {
    if (this.since.has(last)) this.announceWhile(() => this.since.has(last));
  }

  announceAll(): void {
    this.announceWhile(() => true);
  }

  private schedule(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.announceWhile((since) => since <= Date.now() - waits.sentHeadersMs);
      if (this.since.size > 0) this.schedule();
    }, waits.sentHeadersMs);
  }

  private announceWhile(isDue: (since: number) => boolean): void {
    for (const [request, since] of this.since) {
      if (!isDue(since)) return;
      this.since.delete(request);
      request.announce();
    }
  }
}
