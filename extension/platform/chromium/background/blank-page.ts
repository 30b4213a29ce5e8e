import type { DocumentPort } from "../../../background/documents/document-port.ts";
import { Signal } from "../../../background/lifetime/signal.ts";
import type { Attachment } from "./debugger/attachment.ts";

export const blankWorld = "pillion-content";

/** The little of the extension API that the content script uses. Nobody else can have made a closed root here. */
const shim = `globalThis.chrome = {
  dom: { openOrClosedShadowRoot: (element) => element.shadowRoot },
  runtime: { connect: () => ({
    postMessage: (message) => pillionSend(JSON.stringify(message)),
    onMessage: { addListener(listener) { globalThis.pillionHear = listener } },
    onDisconnect: { addListener(listener) { globalThis.pillionClose = listener } },
    disconnect() {},
  }) },
};`;

/** Chromium keeps content scripts out of a tab that has only ever shown about:blank, so the debugger carries one in. */
export async function enterBlankPage(attachment: Attachment, accept: (port: DocumentPort) => void): Promise<void> {
  const { root, frames } = attachment;
  const script = await (await fetch(chrome.runtime.getURL("content.js"))).text();
  await root.send("Runtime.addBinding", { name: "pillionSend", executionContextName: blankWorld });
  const { executionContextId } = await root.send("Page.createIsolatedWorld", {
    frameId: frames.top,
    worldName: blankWorld,
  });
  const uniqueContextId = root.contexts.get(executionContextId)?.uniqueId;
  if (!uniqueContextId || frames.placesOf(frames.top)?.[0] !== "about:blank") return;

  const heard = new Signal<[never]>();
  const ended = new Signal();
  const check = (): void => void (root.contexts.get(executionContextId)?.uniqueId === uniqueContextId || ended.emit());
  const disconnect = attachment.observe({
    lost: () => ended.emit(),
    on: {
      "Runtime.bindingCalled": (call, session) =>
        session === root &&
        call.executionContextId === executionContextId &&
        heard.emit(JSON.parse(call.payload) as never),
      "Runtime.executionContextDestroyed": check,
      "Runtime.executionContextsCleared": check,
    },
  });
  const run = (expression: string): Promise<void> => root.tell("Runtime.evaluate", { expression, uniqueContextId });
  accept({
    disconnect() {
      disconnect();
      void run("void pillionClose()");
    },
    postMessage: (message) => void run(`void pillionHear(${JSON.stringify(message)})`),
    onMessage: { addListener: (listener) => heard.on(listener) },
    onDisconnect: { addListener: (listener) => ended.on(listener) },
  });
  await run(shim + script);
}
