import type { ErrorCode } from "../../../api/contract/errors.ts";
import type { Refused } from "../../popup/protocol.ts";
import { siteOf } from "../../rules/reach.ts";
import { Signal } from "../lifetime/signal.ts";

const kept = 3;

/** The latest calls that the grants refused, for the popup to explain. */
export class Refusals {
  readonly changed = new Signal();
  private latest: Refused[] = [];

  note(action: string, code: ErrorCode, url: string | undefined): void {
    const site = url === undefined ? undefined : siteOf(url)?.origin;
    const others = this.latest.filter((old) => old.action !== action || old.code !== code || old.site !== site);
    this.latest = [{ action, code, site, at: Date.now() }, ...others].slice(0, kept);
    this.changed.emit();
  }

  clear(): void {
    this.latest = [];
  }

  popupRows(): Refused[] {
    return this.latest;
  }
}
