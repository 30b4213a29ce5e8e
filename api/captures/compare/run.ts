import { readFileSync } from "node:fs";
import { charsetOf, headerValue } from "../../contract/content-type.ts";
import type { Event, PageEvent, StoredBody } from "../../contract/events.ts";
import { limits } from "../../contract/limits.ts";
import { redactBody, redactValue } from "../../contract/redaction/redact.ts";
import { siteOf } from "../../contract/sites.ts";
import { type FoldedRequest, RequestFold } from "../request-fold.ts";
import type { CaptureView } from "../view.ts";

export interface Body extends StoredBody {
  /** Undefined when its file is lost, or its charset is unknown. */
  text(): string | undefined;
}

export interface RunRequest extends FoldedRequest {
  sent?: Body;
  received?: Body;
  pending?: boolean;
}

/** A capture, as a comparison reads it. */
export interface Run {
  /** Of its first page. */
  origin: string;
  requests: RunRequest[];
  /** Undefined for a HAR, which has no console. */
  errors: PageEvent[] | undefined;
  isFirefox: boolean | undefined;
  /** What it lacks, each as the rest of a sentence about it. */
  lacks: string[];
}

function bodyIn(capture: CaptureView, seq: number, body: StoredBody): Body {
  return {
    ...body,
    text() {
      try {
        const text = new TextDecoder(charsetOf(body.contentType)).decode(readFileSync(capture.bodyPath(seq)));
        return capture.info.secrets ? redactBody(text, body.contentType).text : text;
      } catch {
        return undefined;
      }
    },
  };
}

/** A capture that kept secrets is redacted as it is read, so that it lines up with one that did not. */
export async function readRun(capture: CaptureView): Promise<Run> {
  const { info } = capture;
  const fold = new RequestFold();
  const requests: RunRequest[] = [];
  const errors = new Map<string, PageEvent>();
  let unread = 0;
  const add = (raw: Event & { seq?: number }): void => {
    const event = info.secrets ? redactValue(raw) : raw;
    if (event.type === "exception" || (event.type === "console" && event.level === "error")) {
      const kind = `${event.source} ${event.text.slice(0, limits.evidenceChars).replace(/\d+/g, "0")}`;
      if (errors.size < limits.faultKinds) errors.set(kind, event);
      else if (!errors.has(kind)) unread++;
    }
    if (event.seq === undefined) return;
    const request: RunRequest | undefined = fold.add(event);
    if (!request) return;
    if (event.type === "request" && requests.length < limits.comparedRequests) requests.push(request);
    if ("body" in event && event.body)
      request[event.type === "response_body" ? "received" : "sent"] = bodyIn(capture, event.seq, event.body);
  };
  const sieve = capture.sieve();
  const before = capture.readBefore();
  before?.events.forEach(add);
  const damagedLines = await capture.read(add, sieve);
  for (const request of fold.pending()) Object.assign(request, { pending: true });

  const page = requests.find(
    ({ request, response }) => request.resourceType === "document" && response?.status === 200,
  );
  const agent = headerValue((page ?? requests[0])?.request.headers, "user-agent");
  const lacks = [
    before && "began after its page did",
    info.state !== "stopped" && "is still recording",
    info.stopReason && info.stopReason !== "requested" && `ended early (${info.stopReason})`,
    info.counts.gaps > 0 && `has ${info.counts.gaps} gaps`,
    damagedLines > 0 && `has ${damagedLines} damaged lines`,
    sieve.withheld.events > 0 && `has ${sieve.withheld.events} events of blocked sites left out`,
    fold.requests > requests.length && `was read only to its first ${requests.length} requests`,
    unread > 0 && `has ${unread} further errors that were not read`,
    info.imported && "is an import, so errors were not compared",
  ];
  return {
    origin: siteOf(page?.request.url ?? info.url)?.origin ?? "",
    requests,
    errors: info.imported ? undefined : [...errors.values()],
    isFirefox: capture.readInspection()?.page?.isFirefox ?? agent?.includes("Firefox/"),
    lacks: lacks.filter((lack) => typeof lack === "string"),
  };
}
