import { randomSecret } from "../../api/contract/link/proof.ts";
import type { AgentCodeGlobals } from "./protocol.ts";

let eventName: string | undefined;

/** Notes that an agent is about to run code here. Gives the name of the event by which its runner hears of an end. */
export function expectAgentCode(): string {
  // The background finds this without a port, which it no longer has once the switch is off.
  (globalThis as AgentCodeGlobals).pillionEndCode = endAgentCode;
  eventName ??= randomSecret();
  return eventName;
}

/** `which` is one program's id, "running" for those that have not finished, or a group, for what it left behind too. */
export function endAgentCode(which: string): void {
  if (eventName) window.dispatchEvent(new CustomEvent(eventName, { detail: which }));
}
