import type { CallInput, CallName, CallOutput } from "../../../api/contract/link/calls.ts";
import type { Call } from "../lifetime/call.ts";

/** By the time a handler runs, the level has been checked, and `call.tabId` is the tab that the input names. */
export type Handlers<Names extends CallName> = {
  [Name in Names]: (input: CallInput<Name>, call: Call) => Promise<CallOutput<Name>>;
};
