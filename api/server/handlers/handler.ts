import type { BridgeOperation, Input, OperationName, Output } from "../../contract/operations.ts";
import type { Caller } from "../access/callers.ts";
import type { Bridge } from "../bridge.ts";

export interface Call {
  bridge: Bridge;
  caller: Caller;
  /** Fires when the caller stops waiting. */
  cancelled: AbortSignal;
  lastEventId?: string | undefined;
}

type Answer<Name extends OperationName> = Output<Name> | Response;
export type Handlers<Names extends BridgeOperation> = {
  [Name in Names]: (input: Input<Name>, call: Call) => Answer<Name> | Promise<Answer<Name>>;
};
