import { toFailure } from "../contract/errors.ts";
import type { CallInput, Place } from "../contract/link/messages.ts";
import { accessNeeded, type Operation } from "../contract/operation.ts";
import { type BridgeOperation, type BrowserOperation, type OperationName, operations } from "../contract/operations.ts";
import { parseUrl } from "../contract/sites.ts";
import { checkScope } from "./access/callers.ts";
import { agentHandlers } from "./handlers/agents.ts";
import { bridgeHandlers } from "./handlers/bridge.ts";
import { captureExportHandlers } from "./handlers/capture-export.ts";
import { captureReadingHandlers } from "./handlers/capture-reading.ts";
import { captureHandlers } from "./handlers/captures.ts";
import { diagnosisHandlers } from "./handlers/diagnosis.ts";
import type { Call, Handlers } from "./handlers/handler.ts";
import { patchHandlers } from "./handlers/patches.ts";
import { stepHandlers } from "./handlers/steps.ts";
import { walletHandlers } from "./wallet.ts";

export type { Handlers };

const handlers: Handlers<BridgeOperation> = {
  ...bridgeHandlers,
  ...captureHandlers,
  ...captureReadingHandlers,
  ...captureExportHandlers,
  ...diagnosisHandlers,
  ...patchHandlers,
  ...stepHandlers,
  ...agentHandlers,
  ...walletHandlers,
};

// Looking at the bridge itself is not worth a line in the log, unless it is refused.
const unlogged: OperationName[] = ["status", "list_activity"];

/** Checks the caller's scope and the input, runs the operation here or in its browser, and logs it. */
export async function perform(
  name: OperationName,
  readInput: () => Promise<Record<string, unknown>>,
  call: Call,
): Promise<unknown> {
  const operation: Operation = operations[name];
  const place: Partial<Place> = {};
  // The bridge's own operations keep state in step with the browser's, and run to their end.
  const withdrawn = operation.runs !== "bridge" || name === "steps" ? call.withdrawn : undefined;
  const caller = { ...call.caller, place, withdrawn };
  let outcome = "ok";
  try {
    const input = await readInput().catch((error) => {
      checkScope(caller, operation.access);
      throw error;
    });
    if (typeof input.tab === "string" && call.bridge.browsers.couldBeTab(input.tab)) place.tab = input.tab;
    checkScope(caller, operation.access);
    caller.ended.throwIfAborted();
    const wanted = name === "open_tab" || name === "navigate" ? parseUrl(String(input.url)) : undefined;
    if (wanted?.host) place.site = wanted.origin;
    checkScope(caller, input.want === "control" ? "control" : accessNeeded(operation, input));
    if (operation.runs === "bridge")
      return await handlers[name as BridgeOperation](input as never, { ...call, caller });
    return await call.bridge.browsers
      .choose(input)
      .call(name as BrowserOperation, input as CallInput<BrowserOperation>, caller);
  } catch (error) {
    outcome = toFailure(error).code;
    throw error;
  } finally {
    if (outcome !== "ok" || !unlogged.includes(name))
      call.bridge.activity.add({ agent: caller.name, token: caller.id, operation: name, ...place, outcome });
  }
}
