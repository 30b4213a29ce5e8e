// Carries the hook's lines to the background. Firefox starts it in every tab while any is being captured, so it holds
// them until told that this tab is one, and undoes the hook if it is not.
import type { ConsoleLevel } from "../../../../api/contract/events.ts";
import { limits } from "../../../../api/contract/limits.ts";
import { clip } from "../../../../api/contract/paging.ts";
import { type FromRelay, lineEvent, type Observation, type ToRelay, undoEvent } from "../console-protocol.ts";
import { mixedContent, watchRefusals } from "./refusals.ts";

const batchLines = 500;
const levels = ["debug", "log", "info", "warn", "error"];

/** The page can send these events too, so nothing about them is trusted but that they are its own words. */
function toEvent(detail: unknown): Observation | undefined {
  if (typeof detail !== "string") return undefined;
  const [kind = "", source = "", stack = "", ...rest] = detail.split("\0");
  const whole = rest.join("\0");
  if (kind === "mixed") return mixedContent(source, "fetch");
  if (kind === "sent" || kind === "received") {
    const binary = stack === "binary" && /^[A-Za-z\d+/]*={0,2}$/.test(whole) && whole.length % 4 === 0;
    return {
      type: "frame",
      frame: { url: clip(source, limits.urlChars), direction: kind, binary, text: clip(whole, limits.bodyBytes) },
    };
  }
  const line = {
    time: Date.now(),
    text: clip(whole, limits.consoleChars),
    totalChars: whole.length > limits.consoleChars ? whole.length : undefined,
    source: clip(source, limits.urlChars) || undefined,
  };
  if (kind === "exception") return { type: "exception", ...line, stack: clip(stack, limits.consoleChars) || undefined };
  return levels.includes(kind) ? { type: "console", level: kind as ConsoleLevel, ...line } : undefined;
}

function relay(done: () => void): void {
  const port = chrome.runtime.connect({ name: "console" });
  const connection = new AbortController();
  const options = { signal: connection.signal, capture: true };
  let events: Observation[] = [];
  let lost = 0;
  let recording = false;

  const send = (message: FromRelay): void => void (connection.signal.aborted || port.postMessage(message));
  const flush = (): void => {
    if (!recording || events.length + lost === 0) return;
    send({ events, lost });
    events = [];
    lost = 0;
  };
  const end = (): void => {
    connection.abort();
    window.dispatchEvent(new CustomEvent(undoEvent));
    done();
  };

  const add = (event: Observation | undefined): void => {
    if (!event) return;
    if (events.length >= limits.heldConsoleLines) lost++;
    // A microtask, because timers in background tabs run a second late.
    else if (events.push(event) === 1) queueMicrotask(flush);
    else if (events.length >= batchLines) flush();
  };

  window.addEventListener(
    lineEvent,
    (line) => {
      line.stopImmediatePropagation();
      add(toEvent((line as CustomEvent).detail));
    },
    options,
  );
  watchRefusals(add, options);
  window.addEventListener(
    "pagehide",
    (event) => {
      if (!event.isTrusted || !event.persisted) return;
      // A page that comes back from the back-forward cache is hooked afresh.
      flush();
      port.disconnect();
      end();
    },
    options,
  );
  port.onDisconnect.addListener(end);
  port.onMessage.addListener((_: ToRelay) => {
    recording = true;
    flush();
    send("flushed");
  });
}

const world = globalThis as { pillionRelaying?: boolean };
if (!world.pillionRelaying) {
  world.pillionRelaying = true;
  relay(() => {
    world.pillionRelaying = false;
  });
}
