import type { DialogPlan } from "../../../api/contract/operations/actions.ts";
import type { Call } from "../lifetime/call.ts";

export interface TabsPlatform {
  /** Starts a reload in which every request can be patched and, with `captured`, seen. */
  reload(tabId: number, captured: boolean): Promise<void>;
  /** For a browser in which an open dialog cannot be answered. The call is about to load `url`. */
  answerLoadDialogs?(url: string, plan: DialogPlan, call: Call): Promise<void>;
}
