import { readFileSync } from "node:fs";
import type { RequestIndex } from "../request-index.ts";
import type { CaptureView } from "../view.ts";
import type { Fault } from "./fault.ts";

/** A capture's requests and bodies, as a diagnosis reads them once the pass over its log is done. */
export class StoredRequests {
  constructor(
    private readonly capture: CaptureView,
    readonly index: RequestIndex,
  ) {}

  /** The rows that got a 2xx and did not fail, oldest first. */
  succeeded(): number[] {
    const { status, cause, method } = this.index.columns;
    return this.index.select(
      (row) => Math.floor((status.get(row) ?? 0) / 100) === 2 && !cause.get(row) && method.get(row) !== "OPTIONS",
    );
  }

  contentType(row: number): string {
    return this.index.bodies.response.get(row)?.contentType ?? "";
  }

  /** A response's body, if it was kept. A file that is lost is reported to whoever asks for that body. */
  body(row: number | undefined): Buffer | undefined {
    const file = row === undefined ? undefined : this.index.bodies.response.get(row);
    try {
      return file && readFileSync(this.capture.bodyPath(file.seq));
    } catch {
      return undefined;
    }
  }

  /** A response's body, if it is as the server sent it. */
  wholeText(row: number): string | undefined {
    const { end } = this.index.exchange(row);
    if (end?.type !== "response_body" || end.body.redacted || end.body.truncated) return undefined;
    return end.body.size === 0 ? "" : this.body(row)?.toString();
  }

  fault(row: number, cause: Fault["cause"], evidence: string): Fault {
    const { id, method, url, type, status } = this.index.row(row);
    const time = this.index.columns.time.get(row) ?? 0;
    return { cause, evidence, count: 1, time, url, type, request: { id, row, page: 0, method, status } };
  }
}

/** What a part of the diagnosis found, and what it could not see. */
export interface Judged {
  faults: Fault[];
  blindSpots: string[];
}
