import { randomSecret } from "../../api/contract/link/proof.ts";
import type { AgentCodeGlobals } from "./protocol.ts";

let eventName: string | undefined;

/** Notes that an agent is about to run code here. Gives the name of the event by which its runner hears of an end. */
export function expectAgentCode(): string {
  // The background finds this without a port, which it no longer has once the switch is off.
  (globalThis as AgentCodeGlobals).pillionEndCode = endAgentCode;
  if (!eventName) {
    forbidReturn();
    // `document.open()` removes listeners.
    new MutationObserver(forbidReturn).observe(document, { childList: true });
  }
  eventName ??= randomSecret();
  return eventName;
}

/** `which` is one program's id, "running" for those that have not finished, or a group or "all", for what they left behind too. */
export function endAgentCode(which: string): void {
  if (eventName) window.dispatchEvent(new CustomEvent(eventName, { detail: which }));
}

/** A page in the back-forward cache would miss a Stop, and would come back unguarded with the agent's code running. */
function forbidReturn(): void {
  for (const type of ["pagehide", "resume", "pageshow"]) window.addEventListener(type, onCacheEvent, true);
}

let wasCached = false;

function onCacheEvent(event: Event): void {
  if (!event.isTrusted) return;
  if (event.type === "pagehide") {
    wasCached = (event as PageTransitionEvent).persisted;
    if (wasCached) endAgentCode("all");
  } else if (wasCached) {
    // A policy takes hold at once and cannot be lifted, so timers that run before the reload can send nothing.
    const policy = { httpEquiv: "Content-Security-Policy", content: "default-src 'none'; form-action 'none'" };
    document.head?.append(Object.assign(document.createElement("meta"), policy));
    event.stopImmediatePropagation();
    if (event.type === "pageshow") location.reload();
  }
}
