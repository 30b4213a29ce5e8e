import { PillionError } from "../../../../api/contract/errors.ts";
import type { DialogPlan } from "../../../../api/contract/operations/actions.ts";
import { syntheticInputHandlers } from "../../../content/acting/synthetic/handlers.ts";
import { expectAgentCode } from "../../../content/agent-code.ts";
import type { RunningCall } from "../../../content/protocol.ts";
import { startContent } from "../../../content/start.ts";
import { type Program, type Runner, runnerSource } from "../../../page/run-program.ts";
import { frameEvent, wantFrameEvent } from "../drawing-protocol.ts";
import { extendActionHooks, installActionHooks, notice } from "./action-hooks.ts";
import { objectsToLeaving } from "./leave-prompt.ts";
import { watchClicks } from "./watch-clicks.ts";

declare module "../../../content/protocol.ts" {
  interface ContentCalls {
    runInPage: [Program, string];
    installActionHooks: [DialogPlan, object];
    objectsToLeaving: [Parameters<typeof objectsToLeaving>[0], boolean];
  }
}

declare function exportFunction<F>(fn: F, scope: object): F;

startContent(() => {
  return {
    shadowRootOf: (element) =>
      (element as Element & { openOrClosedShadowRoot: ShadowRoot | null }).openOrClosedShadowRoot,
    // Called by the page's own function, which lacks a content script's right to read other sites' pixels.
    readCanvas: (canvas) =>
      String(
        pageWindow().HTMLCanvasElement.prototype.toDataURL.call(
          (canvas as unknown as { wrappedJSObject: object }).wrappedJSObject,
        ),
      ),
    transferOf(files) {
      const transfer = new (pageWindow().DataTransfer)();
      for (const file of files) transfer.items.add(file);
      return transfer;
    },
    watchClicks,
    requestFrame(drawn) {
      const isHooked = document.hidden && !window.dispatchEvent(new CustomEvent(wantFrameEvent, { cancelable: true }));
      if (isHooked) window.addEventListener(frameEvent, drawn, { once: true });
      else requestAnimationFrame(drawn);
    },
    handlers: {
      installActionHooks,
      objectsToLeaving,
      ...syntheticInputHandlers({ mousePointerId: 0, notice, beforeKey: extendActionHooks }),
      runInPage,
    },
  };
});

const pageWindow = (): typeof globalThis =>
  (window as unknown as { wrappedJSObject: typeof globalThis }).wrappedJSObject;

let pageRunner: Runner | undefined;

const notRun = (message: string): PillionError => new PillionError("script_error", message, "Nothing ran.");

/** A blob script that an extension adds is exempt from the page's CSP and Trusted Types, and `eval` is not. */
function runInPage({ id, source, awaitPromise, maxChars }: Program, call: RunningCall): Promise<string> {
  if (matchMedia("(scripting: none)").matches) {
    throw new PillionError(
      "page_restricted",
      "Scripts are disabled in this document.",
      "Read it with text or elements.",
    );
  }
  const script = document.createElementNS("http://www.w3.org/1999/xhtml", "script") as HTMLScriptElement;
  // The script only hands over a function, on its own element. Calling it is left until the deadline has been checked.
  const handOver = `document.currentScript.handed=[${source},${pageRunner ? "" : runnerSource(expectAgentCode())}]`;
  const blob = new Blob([handOver], { type: "text/javascript;charset=utf-8" });
  const url = URL.createObjectURL(blob);
  return new Promise((resolve, reject) => {
    const loaded = (event: Event): void => {
      if (!event.isTrusted) return;
      URL.revokeObjectURL(url);
      if (!call.begin()) return;
      const { handed } = (script as unknown as { wrappedJSObject: { handed?: [() => unknown, Runner?] } })
        .wrappedJSObject;
      pageRunner ??= handed?.[1];
      if (!handed || !pageRunner)
        return void reject(notRun("Firefox would not load or compile the code in this page."));
      pageRunner(
        handed[0],
        id,
        awaitPromise,
        maxChars,
        exportFunction((outcome: string) => resolve(String(outcome)), window),
      );
    };
    script.addEventListener("load", loaded);
    script.addEventListener("error", loaded);
    script.src = url;
    (document.documentElement ?? document).append(script);
    script.remove();
  });
}
