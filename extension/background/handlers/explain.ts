import { waits } from "../../../api/contract/limits.ts";
import type { Component } from "../../../api/contract/operations/explain.ts";
import type { ContentCalls } from "../../content/protocol.ts";
import { findComponent } from "../../page/find-component.ts";
import type { OpenDocument } from "../documents/document-port.ts";
import type { DocumentParts } from "../documents/documents.ts";
import { locate, pairFrames } from "../documents/locate.ts";
import type { Call } from "../lifetime/call.ts";
import { framesOf } from "../tabs/frames.ts";
import type { Handlers } from "./handler.ts";

type Question = Omit<ContentCalls["explain"][0], "outOfReach">;
type Findings = ContentCalls["explain"][1];

/** A browser may let pillion read a sheet from a site that is out of reach. Then the question is put again without it. */
async function ask(doc: OpenDocument, question: Question, call: Call, { grants }: DocumentParts): Promise<Findings> {
  const isInReach = (url: string): boolean => grants.reaches(doc.tabId, [...doc.places, url], call.agent.id);
  for (const outOfReach: string[] = []; ; ) {
    const found = await doc.ask("explain", { ...question, outOfReach }, call);
    const more = found.readSheets.filter((url) => /^https?:/.test(url) && !isInReach(url));
    if (more.length === 0) return found;
    outOfReach.push(...more);
  }
}

/** The page's world is the page's to tamper with, so its answer is taken only as far as it has the right shape. */
async function componentAt(path: number[], doc: OpenDocument, call: Call): Promise<Component | undefined> {
  const target = { tabId: doc.tabId, frameIds: [doc.frameId] };
  const running = chrome.scripting.executeScript({
    target,
    world: "MAIN",
    func: findComponent,
    args: [path],
    injectImmediately: true,
  });
  const [frame] =
    (await call.atMost(
      waits.silentFrameMs,
      running.catch(() => []),
    )) ?? [];
  // This fails if another document has taken the frame, whose answer it would then be.
  await doc.ask("settle", {}, call);
  const { name, framework, source, within } = frame?.result ?? {};
  const isName = (value: unknown): value is string => typeof value === "string" && value.length <= 500;
  if (!isName(name) || (framework !== "React" && framework !== "Vue" && framework !== "Svelte")) return undefined;
  const around = Array.isArray(within) ? within.filter(isName).slice(0, 3) : [];
  return {
    name,
    framework,
    source: isName(source) ? source : undefined,
    within: around.length > 0 ? around : undefined,
  };
}

/** What each frame element around a document adds, innermost first. */
async function framesAround(inner: OpenDocument, call: Call, parts: DocumentParts): Promise<Findings[]> {
  const { tabId } = inner;
  const frames = inner.frameId === 0 ? [] : await framesOf(tabId);
  const all: Findings[] = [];
  for (let frameId = inner.frameId; frameId !== 0; ) {
    const parent = frames.find(({ id }) => id === frameId)?.parent ?? 0;
    const question = { target: { frameId }, properties: [] };
    const found = await parts.documents.read({ tabId, frameId: parent }, call, async (doc) => {
      await pairFrames(doc, call, parts);
      return ask(doc, question, call, parts);
    });
    if (found.reasons.length > 0) all.push({ ...found, reasons: [`Of its frame ${found.tag}:`, ...found.reasons] });
    frameId = parent;
  }
  return all;
}

export const explainHandlers = (parts: DocumentParts): Handlers<"explain"> => ({
  async explain(input, call) {
    const { doc, ref, label } = await locate(input, "presence", call, parts);
    const own = await ask(doc, { target: { ref }, properties: input.properties }, call, parts);
    const drawnBy = await componentAt(own.path, doc, call);
    const around = await framesAround(doc, call, parts);
    // In a frame that is not drawn, nothing has a size.
    const all = around.some(({ visible }) => !visible) ? around : [own, ...around];
    const unread = [...new Set([own, ...around].flatMap(({ unreadSheets }) => unreadSheets))];
    return {
      element: label,
      visible: all.every(({ visible }) => visible),
      reason: all.flatMap(({ reasons }) => reasons).join(" ") || undefined,
      coveredBy: all.find(({ coveredBy }) => coveredBy)?.coveredBy,
      styles: own.styles,
      component:
        own.customElement && (!drawnBy || own.path.includes(-1))
          ? { name: own.customElement, framework: "custom element" }
          : drawnBy,
      unreadSheets: unread.length > 0 ? unread : undefined,
    };
  },
});
