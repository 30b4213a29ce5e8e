import type { Event } from "../../../api/contract/events.ts";
import { limits, waits } from "../../../api/contract/limits.ts";
import type { CaptureOrder } from "../../../api/contract/link/calls.ts";
import { popupUser } from "../../../api/contract/link/errands.ts";
import type { Agent } from "../../../api/contract/link/messages.ts";
import type { PauseReason, StopReason } from "../../../api/contract/operations/captures.ts";
import { clipWithTotal } from "../../../api/contract/paging.ts";
import type { SocketFrame } from "../../content/protocol.ts";
import { withMargin } from "../../rules/margin.ts";
import type { Places } from "../../rules/reach.ts";
import type { Documents } from "../documents/documents.ts";
import { isOwnRequest } from "../documents/own-requests.ts";
import type { Grants } from "../grants/grants.ts";
import type { Call } from "../lifetime/call.ts";
import { countedHooks, listen, type Release, releaseAll } from "../lifetime/signal.ts";
import type { Uplink } from "../link/link.ts";
import type { Candidate, Patch } from "../patches/platform.ts";
import type { Secrets } from "../secrets/secrets.ts";
import type { Tab } from "../tabs/tabs.ts";
import { Traffic } from "../tabs/traffic.ts";
import { Exchange } from "./exchange.ts";
import { Outbox } from "./outbox.ts";
import { PageWatch } from "./page-watch.ts";
import {
  type CapturesPlatform,
  type ConsoleLine,
  type ExchangeSink,
  type SeenRequest,
  type TabSink,
  type Watch,
  workersOwnRequests,
} from "./platform.ts";
import { Unannounced } from "./unannounced.ts";

type Navigation = { tabId: number; frameId: number; url: string; timeStamp: number };

/** One running capture. Each event is checked against the grants by where it happened. */
export class Recorder implements TabSink {
  readonly tabId: number;
  readonly traffic = new Traffic();
  url: string;
  private pauseReason: PauseReason | null = null;
  private interruption: string | undefined;
  private readonly outbox: Outbox;
  private readonly unannounced = new Unannounced();
  /** What is still left out as the doing of a page that is about to be reloaded. */
  private ofOldPage: "all" | "lines" | undefined = "all";
  private readonly beginning = Promise.withResolvers<void>();
  readonly begun: Promise<void> = this.beginning.promise;
  private lastRequest: number;
  private watch: Watch | undefined;
  private pages: PageWatch | undefined;
  private release: Release = () => {};
  private stopping: Promise<void> | undefined;
  private stopped = false;
  /** Whose grants it records under. */
  private agent: Agent | undefined;

  constructor(
    readonly order: CaptureOrder,
    tab: Tab,
    private readonly grants: Grants,
    private readonly documents: Documents,
    secrets: Secrets,
    private readonly uplink: Uplink,
    private readonly onStop: () => void,
  ) {
    this.tabId = tab.id;
    this.url = tab.url;
    this.lastRequest = order.lastRequest;
    this.outbox = new Outbox(order, tab.id, secrets, uplink);
    if (!order.reload) this.pageBegan();
  }

  get paused(): boolean {
    return this.pauseReason !== null;
  }

  get isUsers(): boolean {
    return this.agent?.id === popupUser.id;
  }

  async start(platform: CapturesPlatform, call: Call): Promise<void> {
    this.agent = call.agent;
    const pages = new PageWatch(this.order, this.tabId, this.documents, call.agent, {
      step: (event, places) => !this.ofOldPage && this.admits([...places, event.url]) && this.emit(event),
      fields: (secrets) => this.uplink.send({ type: "fields", capture: this.order.capture, ...secrets }),
      mayKeep: (places) => this.grants.levelAt(this.tabId, places, call.agent.id) === "control",
    });
    this.pages = pages;
    const enter = ({ tabId, frameId, url }: Navigation): void => {
      if (tabId === this.tabId) void pages.enter(frameId, url);
    };
    const { onCommitted, onDOMContentLoaded, onHistoryStateUpdated, onReferenceFragmentUpdated } = chrome.webNavigation;
    this.release = releaseAll(
      this.grants.changed.on(() => this.review()),
      () => pages.stop(),
      countedHooks(
        listen(onCommitted, (details) => {
          this.navigated(details, false);
          // A page that comes back from the browser's cache brings its frames with it.
          if (details.tabId === this.tabId && details.transitionQualifiers.includes("forward_back"))
            void pages.enterAll();
          else enter(details);
        }),
        listen(onDOMContentLoaded, enter),
        listen(onHistoryStateUpdated, (details) => this.navigated(details, true)),
        listen(onReferenceFragmentUpdated, (details) => this.navigated(details, true)),
      ),
    );
    this.watch = await platform.watch(this.tabId, this, call);
    if (this.stopping) return this.watch.stop();
    await call.atMost(waits.secretFieldsMs, pages.enterAll());
  }

  pageAnswered(): void {
    this.ofOldPage &&= "lines";
  }

  pageBegan(): void {
    this.ofOldPage = undefined;
    this.beginning.resolve();
  }

  console({ event, places }: ConsoleLine): void {
    if (!this.ofOldPage && this.admits(places)) this.emit(event);
  }

  request(seen: SeenRequest): ExchangeSink | undefined {
    if (isOwnRequest(this, this.tabId, seen)) return undefined;
    if (this.ofOldPage === "all" && seen.resourceType !== "document") return undefined;
    const places = [...seen.places, seen.url];
    if (!this.admits(places)) return undefined;
    // Checked at every step, because the user may take the tab back while a response is on its way.
    const emit = (event: Event, data?: string): void => {
      if (!event.type.startsWith("request")) this.traffic.answered(seen);
      if (!this.admits(places)) return;
      if ("headers" in event) event.headers = event.headers?.map((header) => this.withinReach(header, seen.places));
      this.emit(event, data);
    };
    this.traffic.began(seen);
    const outlet = { order: this.order, unannounced: this.unannounced, emit };
    const documentUrl = seen.documentUrl ?? (seen.places.at(-1) || undefined);
    return new Exchange(`r${++this.lastRequest}`, { ...seen, documentUrl, initiator: this.initiatorOf(seen) }, outlet);
  }

  refused({ url, resourceType, error, cause, time, places }: Parameters<TabSink["refused"]>[0]): void {
    // Of a data: or blob: URL, a browser reports only the scheme.
    const what = url ? `A ${url}: URL` : "Inline code";
    if (url.includes(":")) this.request({ time, method: "GET", url, resourceType, places })?.failed(time, error, cause);
    else
      this.console({
        event: { type: "console", time, level: "error", text: `${what} was ${error}`, cause },
        places,
      });
  }

  socketFrame({ places, url, binary, direction, text }: SocketFrame): void {
    if (this.ofOldPage) return;
    if (url === undefined && this.grants.rules.blocked.length > 0) {
      return void this.gap(1, "left out, because its socket is older than the capture and may be a blocked site's");
    }
    if (!this.admits([...places, url ?? ""])) return;
    this.emit({
      type: "websocket",
      time: Date.now(),
      url: url ?? "",
      direction,
      binary: binary || undefined,
      ...clipWithTotal(text, withMargin(limits.consoleChars)),
    });
  }

  modified({ id, rule }: Patch, { url, method }: Candidate): void {
    this.emit({ type: "modified", time: Date.now(), url, method, patch: id, action: rule.action });
  }

  gap(lost: number | null, reason: string): void {
    if (this.paused || this.stopped || (this.ofOldPage && reason === workersOwnRequests)) return;
    if (lost !== null) return void this.outbox.lose(lost, reason);
    this.unannounced.announceAll();
    this.outbox.add({ type: "gap", time: Date.now(), lost, reason });
  }

  interrupted(why: string | undefined): void {
    this.interruption = why;
    this.review();
  }

  async flush(): Promise<void> {
    await Promise.all([this.watch?.flush(), this.pages?.flush()]);
    // A flush follows the reload. If that failed, the old page is the one to record after all.
    this.pageBegan();
    this.unannounced.announceAll();
    await this.outbox.flush();
  }

  /** Only a stop that was asked for waits for the last events. The others are the user's, or have no page to ask. */
  stop(reason: StopReason): Promise<void> {
    if (reason === "browser_disconnected") this.outbox.close();
    this.stopping ??= (async () => {
      if (reason === "requested") await Promise.all([this.watch?.flush(), this.pages?.flush()]);
      const unwatched = this.watch?.stop();
      if (reason === "requested") await unwatched;
      this.unannounced.announceAll();
      this.stopped = true;
      this.release();
      if (reason !== "browser_disconnected") await this.outbox.flush();
      this.uplink.send({ type: "stopped", capture: this.order.capture, reason });
      this.onStop();
    })();
    return this.stopping;
  }

  /** These headers would say where the tab went, or had been, while it was out of reach. */
  private withinReach(header: string, places: Places): string {
    const [, name, url] = /^(location|referer|origin): (https?:.*)/i.exec(header) ?? [];
    return !url || this.grants.reaches(this.tabId, [...places, url], this.agent?.id)
      ? header
      : `${name}: [out of reach]`;
  }

  private initiatorOf({ initiator, places }: SeenRequest): string | undefined {
    if (!initiator || !/^(blob:)?https?:/.test(initiator)) return undefined;
    const inReach =
      places.includes(initiator) || this.grants.reaches(this.tabId, [...places, initiator], this.agent?.id);
    return inReach ? initiator : "[out of reach]";
  }

  private admits(places: Places): boolean {
    const level = this.grants.levelAt(this.tabId, places, this.agent?.id);
    if (this.order.secrets ? level === "control" : level) return true;
    this.gap(1, `left out, because it concerns a site that is ${level ? "granted only to read" : "out of reach"}`);
    return false;
  }

  private emit(event: Event, data?: string): void {
    if (!this.stopped) this.outbox.add(event, data);
  }

  private navigated({ tabId, frameId, url, timeStamp: time }: Navigation, sameDocument: boolean): void {
    // A frame's own navigations show as its requests.
    if (tabId !== this.tabId || frameId !== 0) return;
    this.url = url;
    this.review();
    if (!this.paused) this.emit({ type: "navigation", time, url, sameDocument: sameDocument || undefined });
  }

  private review(): void {
    if (this.grants.isStopped(this.tabId)) return void this.stop("stopped_by_user");
    const level = this.grants.levelAt(this.tabId, [this.url], this.agent?.id);
    if (this.order.secrets && level === "read") return void this.stop("level_lowered");
    const inReach = level !== undefined;
    const reason = inReach ? (this.interruption ? "debugger_detached" : null) : "out_of_reach";
    if (reason === this.pauseReason || this.stopping) return;
    this.gap(null, `paused, because ${inReach ? this.interruption : "the tab went out of reach"}`);
    this.pauseReason = reason;
    if (!reason) void this.pages?.enterAll();
    void this.outbox.flush().then(() => this.uplink.send({ type: "paused", capture: this.order.capture, reason }));
  }
}
