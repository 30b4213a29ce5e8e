import type { Cause, PageEvent, ResourceType } from "../../api/contract/events.ts";
import type { DialogPlan } from "../../api/contract/operations/actions.ts";
import type { Capabilities } from "../../api/contract/operations/bridge.ts";
import type { PatchRule } from "../../api/contract/operations/patches.ts";
import type { Box, PastFailure } from "../content/protocol.ts";
import type { Program } from "../page/run-program.ts";
import type { Key, Modifier } from "../rules/keys.ts";
import type { Places } from "../rules/reach.ts";
import type { DocumentPort, OpenDocument } from "./documents/document-port.ts";
import type { Spot } from "./documents/locate.ts";
import type { Grants } from "./grants/grants.ts";
import type { Call } from "./lifetime/call.ts";
import type { Release } from "./lifetime/signal.ts";
import type { TabPatches } from "./patches/patches.ts";
import type { Dialogs } from "./tabs/dialogs.ts";
import type { Traffic } from "./tabs/traffic.ts";

/** What differs between browsers. Each browser's entry point hands one to the background. */
export interface Platform {
  capabilities: Capabilities;
  identify(): Promise<{ name: string; version: string }>;
  showBadge(badge: { text: string; color: string; title: string }): void;
  /** Runs a program in that very document, and gives what its `Runner` reports. */
  evaluate(doc: OpenDocument, program: Program, world: "page" | "isolated", call: Call): Promise<string>;
  /** Starts a content script in an empty tab, where the browser will not inject one. */
  enterBlankPage?(tabId: number, accept: (port: DocumentPort) => void, call: Call): Promise<void>;
  readConsole(tabId: number, call: Call): Promise<KnownConsole>;
  /** Resolves once everything that the tab does from now on will reach `sink`. */
  watch(tabId: number, sink: TabSink, call: Call): Promise<Watch>;
  /** What the browser still knows went wrong in the tab. It leaves the page alone. */
  recall(tabId: number, call: Call): Promise<KnownConsole & { failures: PastFailure[] }>;
  /** Resolves once the tab's next request will be put to `patches`. */
  intercept(tabId: number, patches: TabPatches, call: Call): Promise<Interception>;
  /** What of a patch this browser cannot apply, and to which requests. */
  patchLimits(rule: PatchRule): string[];
  /** Starts a reload in which every request can be patched and, with `captured`, seen. */
  reload(tabId: number, captured: boolean): Promise<void>;
  /** Input for one action. */
  hands(tabId: number, plan: DialogPlan, call: Call): Promise<Input>;
  /** Counts a driven tab's requests, and keeps the tab ready for input. */
  watchTraffic(tabId: number, traffic: Traffic, call: Call): Promise<Release>;
  /** Gives the picture in base64. */
  screenshot(tabId: number, shot: Shot, call: Call): Promise<string>;
  /** Starts scripts with every new document of exactly these origins. Gives the way to stop that. */
  startWithPages(origins: string[], scripts: PageScript[]): Promise<() => Promise<void>>;
  /** Lets go of every tab, as when the link drops. */
  release(): void;
}

export type MakePlatform = (parts: { grants: Grants; dialogs: Dialogs }) => Platform;

export interface PageScript {
  file: string;
  world: "MAIN" | "ISOLATED";
}

export interface Click {
  button: "left" | "middle" | "right";
  count: number;
  modifiers: Modifier[];
}

export interface Input {
  /** How many of the page's tasks must run after input before its effects show. */
  tasksToSettle: number;
  /** Called for each document before input goes to it. */
  enter(doc: OpenDocument): Promise<void>;
  hover(spot: Spot): Promise<void>;
  click(spot: Spot, click: Click): Promise<void>;
  /** Gives false if the page refused the drop. */
  drag(from: Spot, findEnd: () => Promise<Spot>): Promise<boolean>;
  press(doc: OpenDocument, keys: Key[]): Promise<void>;
  insert(doc: OpenDocument, text: string): Promise<void>;
  /** Where the input has sent the document, if the browser knows that before the document does. */
  leavingFor(doc: OpenDocument): string | undefined;
  /** The page's exceptions, the tabs that it was not let open, and where a frame was not let take the tab. */
  collect(): Promise<{ errors: string[]; blockedTabs: string[]; blockedExit?: string | undefined }>;
}

/** `area` and `viewport` are in CSS pixels from the page's corner. `scale` is the picture's pixels to one of those. */
export interface Shot {
  area: Box;
  viewport: Box;
  scale: number;
  pixelRatio: number;
  inFront: boolean;
  format: "png" | "jpeg";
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

export interface Interception {
  /** The tab's patches have changed. */
  update(): Promise<void>;
  stop(): Promise<void>;
}

export interface SocketFrame {
  /** Unknown for a socket that opened before the capture. */
  url: string | undefined;
  direction: "sent" | "received";
  /** Then `text` is in base64. */
  binary: boolean;
  text: string;
  places: Places;
}

export interface TabSink {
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
}

export interface SeenResponse {
  time: number;
  status: number;
  statusText: string;
  protocol: string | undefined;
  fromCache: boolean;
  patch?: string;
  headers: string[];
}

/** One request's progress. It ends with the first of `body`, `bodyUnavailable` and `failed`. */
export interface ExchangeSink {
  /** The request as it went out. Until then, or until something follows, it is held back. */
  sent(headers: string[], body?: SeenBody): void;
  responded(response: SeenResponse): void;
  /** Why a body of this type is not to be kept, if it is not. */
  declines(contentType: string): string | undefined;
  /** The next piece of a response that is an event stream. */
  streamed(time: number, bytes: Uint8Array): void;
  body(time: number, body: SeenBody): void;
  bodyUnavailable(time: number, reason: string, size?: number): void;
  failed(time: number, error: string, cause: Cause): void;
}
