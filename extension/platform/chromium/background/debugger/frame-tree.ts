import type { Protocol } from "devtools-protocol";
import { OneAtATime } from "../../../../background/lifetime/one-at-a-time.ts";
import { framesOf } from "../../../../background/tabs/frames.ts";
import type { Places } from "../../../../rules/reach.ts";
import type { EventHandlers, Feature, Session } from "./session.ts";

interface Frame {
  parent: string | undefined;
  url: string;
  /** The id that the API knows it by. */
  number?: number;
  leaving?: boolean;
}

/** A tab's frames and script contexts, as the debugger reports them. */
export class FrameTree implements Feature {
  top = "";
  private readonly numbering = new OneAtATime();
  private readonly frames = new Map<string, Frame>();

  constructor(private readonly tabId: number) {}

  /** Resolves once the frames so far have been matched with the API's ids. */
  get numbered(): Promise<void> {
    return this.numbering.done;
  }

  readonly on: EventHandlers = {
    "Page.frameAttached": ({ frameId, parentFrameId }) => {
      if (!this.frames.has(frameId)) this.frames.set(frameId, { parent: parentFrameId, url: "about:blank" });
    },
    "Page.frameNavigated": ({ frame }) => this.add({ frame }),
    "Page.frameDetached": ({ frameId, reason }) => reason === "remove" && this.frames.delete(frameId),
    "Page.frameRequestedNavigation": ({ frameId, disposition }) =>
      this.setLeaving(frameId, disposition === "currentTab"),
    "Page.frameStartedLoading": ({ frameId }) => this.setLeaving(frameId, true),
    "Page.frameStoppedLoading": ({ frameId }) => this.setLeaving(frameId, false),
    "Page.navigatedWithinDocument": ({ frameId }) => this.setLeaving(frameId, false),
    "Runtime.executionContextCreated": ({ context: { id, uniqueId, origin, name, auxData } }, session) =>
      session.contexts.set(id, {
        id,
        uniqueId,
        origin,
        name,
        frameId: auxData?.frameId,
        isDefault: auxData?.isDefault,
      }),
    "Runtime.executionContextDestroyed": ({ executionContextId }, session) =>
      session.contexts.delete(executionContextId),
    "Runtime.executionContextsCleared": (_, session) => session.contexts.clear(),
  };

  enable(session: Session): Promise<unknown> {
    if (session.worker) return session.send("Runtime.enable");
    return Promise.all([
      session.send("Page.enable"),
      session.send("Page.getFrameTree").then(({ frameTree }) => this.add(frameTree)),
      session.send("Runtime.enable"),
    ]);
  }

  /** Gives nothing for a frame that is not known, whose reach therefore cannot be checked. */
  placesOf(frameId: string | undefined): Places | undefined {
    const frame = this.frames.get(frameId ?? "");
    const above = frame?.parent ? this.placesOf(frame.parent) : [];
    return frame && above && [...above, frame.url];
  }

  /** Where something in a session happened. */
  locate(session: Session, frameId: string | undefined): Places | undefined {
    if (!session.worker) return this.placesOf(frameId);
    const owner = session.worker.frameId ? this.placesOf(session.worker.frameId) : this.placesOf(this.top);
    return owner && [...owner, session.worker.url];
  }

  /** The documents that a request comes from. A frame's own page is asked for by its parent, and the tab's by nobody. */
  requester(session: Session, type: Protocol.Network.ResourceType, frameId: string | undefined): Places {
    if (type === "Document" && frameId === this.top) return [];
    const from = type === "Document" ? this.frames.get(frameId ?? "")?.parent : frameId;
    return this.locate(session, from) ?? this.placesOf(session.frameId) ?? this.placesOf(this.top) ?? [];
  }

  /** Undefined for the top frame, and -1 for one that has not loaded yet. */
  numberOf(frameId: string | undefined): number | undefined {
    return !frameId || frameId === this.top ? undefined : (this.frames.get(frameId)?.number ?? -1);
  }

  /** True once for each navigation that is under way. */
  takeLeaving(frameId: string): boolean {
    const leaving = this.frames.get(frameId)?.leaving === true;
    this.setLeaving(frameId, false);
    return leaving;
  }

  private setLeaving(frameId: string, leaving: boolean): void {
    Object.assign(this.frames.get(frameId) ?? {}, { leaving });
  }

  private add({ frame, childFrames = [] }: Protocol.Page.FrameTree): void {
    const known = this.frames.get(frame.id);
    const url = frame.unreachableUrl ?? (frame.url || known?.url || "about:blank");
    this.frames.set(frame.id, { ...known, parent: frame.parentId, url, leaving: false });
    if (!frame.parentId) this.top = frame.id;
    else if (known?.number === undefined) void this.numbering.run(() => this.number(frame.id));
    for (const child of childFrames) this.add(child);
  }

  /** The debugger and the tabs API have different ids for a frame, so they are matched by parent, URL and order. */
  private async number(frameId: string): Promise<void> {
    const listed = await framesOf(this.tabId);
    const frame = this.frames.get(frameId);
    if (!frame || frame.number !== undefined) return;
    const taken = new Set(Array.from(this.frames.values(), ({ number }) => number));
    const parent = this.numberOf(frame.parent) ?? 0;
    frame.number = listed.find(
      (each) => each.parent === parent && each.url.split("#")[0] === frame.url && !taken.has(each.id),
    )?.id;
  }
}
