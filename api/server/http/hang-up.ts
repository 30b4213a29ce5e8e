import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";
import { PillionError } from "../../contract/errors.ts";

export function cancelCall(call: AbortController | undefined): void {
  call?.abort(new PillionError("timeout", "The caller stopped waiting.", "Look at the page before you try again."));
}

/** Aborts if the client hangs up before it has its answer, so that a click does not land after its sender gave up. */
export function abortOnHangUp(c: Context): AbortController {
  const call = new AbortController();
  const { outgoing } = c.env as HttpBindings;
  outgoing.once("close", () => outgoing.writableEnded || cancelCall(call));
  return call;
}
