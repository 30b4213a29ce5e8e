import type { Cause, PageEvent, ResourceType, ServedBy } from "../../../api/contract/events.ts";
import type { PastFailure, SocketFrame } from "../../content/protocol.ts";
import type { Places } from "../../rules/reach.ts";
import type { Call } from "../lifetime/call.ts";

export interface CapturesPlatform {
  readConsole(tabId: number, call: Call): Promise<KnownConsole>;
  /** Resolves once everything that the tab does from now on will reach `sink`. */
  watch(tabId: number, sink: TabSink, call: Call): Promise<Watch>;
  /** What the browser still knows went wrong in the tab. It leaves the page alone. */
  recall(tabId: number, call: Call): Promise<KnownConsole & { failures: PastFailure[] }>;
}

export interface ConsoleLine {
  event: PageEvent;
  places: Places;
}

export interface KnownConsole {
  lines: ConsoleLine[];
  coverage: string;
}

export interface Watch {
  /** Hands the sink whatever is still held back. */
  flush(): Promise<void>;
  stop(): Promise<void>;
}

/** The reason of a gap. */
export const workersOwnRequests =
  "the site's shared worker or service worker made requests of its own, which may be for another tab";

export interface TabSink {
  /** Resolves when the page to be recorded has begun. A capture with `reload` takes nothing of the page before. */
  readonly begun: Promise<void>;
  /** The tab's next page is arriving, so the requests from now on are its own. */
  pageAnswered(): void;
  /** That page has replaced the last one. */
  pageBegan(): void;
  socketFrame(frame: SocketFrame): void;
  /** A load that the browser refused before it became a request. */
  refused(failure: PastFailure & { time: number; places: Places }): void;
  console(line: ConsoleLine): void;
  /** Gives nothing for a request that is out of reach. */
  request(request: SeenRequest): ExchangeSink | undefined;
  gap(lost: number | null, reason: string): void;
  /** The tab cannot be watched for now, and why; or, without a reason, it is watched again. */
  interrupted(why: string | undefined): void;
}

export interface SeenBody {
  /** One character for each byte. */
  bytes: string;
  contentType: string;
  size: number;
  truncated?: string | undefined;
}

export interface SeenRequest {
  time: number;
  method: string;
  url: string;
  resourceType: ResourceType;
  frame?: number | undefined;
  /** The documents that it comes from. Empty for a tab's own navigation. */
  places: Places;
  /** The page, frame or worker that it is for, if that is not the last of `places`. */
  documentUrl?: string | undefined;
  initiator?: string | undefined;
  /** As the page gave them, until `sent` has better. */
  headers?: string[] | undefined;
  body?: SeenBody | undefined;
}

export interface RequestNote {
  cause: Cause;
  reason: string;
  cookieName?: string | undefined;
}

export interface SeenResponse {
  time: number;
  status: number;
  statusText: string;
  protocol: string | undefined;
  fromCache: boolean;
  /** Needed only for a service worker or a patch. */
  servedBy?: ServedBy | undefined;
  patch?: string;
  headers: string[];
}

/** One request's progress. It ends with the first of `body`, `bodyUnavailable`, `cutOff` and `failed`. */
export interface ExchangeSink {
  /** The request as it went out. It may be called again with a body that was read later, even after the end. */
  sent(headers: string[] | undefined, body?: SeenBody): void;
  /** Something that the browser holds against it. The same note counts once. */
  note(note: RequestNote): void;
  responded(response: SeenResponse): void;
  /** Why a body of this type is not to be kept, if it is not. */
  declines(contentType: string): string | undefined;
  /** The next piece of a response that is an event stream. */
  streamed(time: number, bytes: Uint8Array): void;
  body(time: number, body: SeenBody): void;
  bodyUnavailable(time: number, reason: string, size?: number): void;
  /** Watching has ended while the response was still arriving. */
  cutOff(time: number, soFar?: SeenBody): void;
  failed(time: number, error: string, cause: Cause): void;
}
