import type { BridgeOperation, Input, OperationName, Output } from "../../contract/operations.ts";
import type { Deed } from "../access/activity.ts";
import type { Caller } from "../access/callers.ts";
import type { Bridge } from "../bridge.ts";
import type { Upload } from "../read-body.ts";

export interface Call {
  bridge: Bridge;
  caller: Caller;
  /** Fires when the caller stops waiting. */
  cancelled: AbortSignal;
  lastEventId?: string | undefined;
  upload?: Upload | undefined;
}

/** What the activity log will say of a call. The browser fills in where it ran, and a handler may add to it. */
export type Particulars = Pick<Deed, "tab" | "site" | "detail">;

type Answer<Name extends OperationName> = Output<Name> | Response;
export type Handlers<Names extends BridgeOperation> = {
  [Name in Names]: (
    input: Input<Name>,
    call: Call & { particulars: Particulars },
  ) => Answer<Name> | Promise<Answer<Name>>;
};
