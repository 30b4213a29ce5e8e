import type { Context } from "hono";
import { checkInput } from "../../contract/check-input.ts";
import { randomId } from "../../contract/link/proof.ts";
import { operations } from "../../contract/operations.ts";
import { shorten } from "../../contract/paging.ts";
import { answerMcp } from "../../mcp/protocol.ts";
import { type Run, toolNames } from "../../mcp/tools.ts";
import type { Caller } from "../access/callers.ts";
import type { Bridge } from "../bridge.ts";
import { perform } from "../perform.ts";
import { readBody } from "../read-body.ts";
import { abortOnHangUp, cancelCall } from "./hang-up.ts";

/** Tool calls under way, by token, session and request id. */
const running = new Map<string, AbortController>();

/** MCP over HTTP. The session id is only the client's name and a random tail, so a session outlasts the bridge. */
export async function serveMcp(c: Context, bridge: Bridge, holder: Caller): Promise<Response> {
  if (c.req.method === "DELETE") return c.body(null, 204);
  if (c.req.method !== "POST") return c.body(null, 405, { allow: "POST, DELETE" });
  const session = c.req.header("mcp-session-id") ?? "";
  const clientName = shorten(Buffer.from(session.split(".")[0] ?? "", "base64url").toString(), 60);
  // A named token is called what the user called it, whatever its client says.
  const caller = holder.scope === "session" && clientName ? { ...holder, name: clientName } : holder;
  const controller = abortOnHangUp(c);
  const keyOf = (id: unknown): string => JSON.stringify([holder.id, session, id]);
  const runFor =
    (id: unknown): Run =>
    (name, input) => {
      running.set(keyOf(id), controller);
      const call = { bridge, caller, cancelled: controller.signal };
      return perform(name, async () => checkInput(operations[name], input), call).finally(() =>
        running.delete(keyOf(id)),
      );
    };
  const introduce = (name: string): void =>
    c.header("mcp-session-id", `${Buffer.from(name).toString("base64url")}.${randomId(12)}`);
  const answer = await answerMcp(await readBody(c.req), {
    tools: toolNames(bridge.wallet !== undefined),
    runFor,
    cancel: (id) => cancelCall(running.get(keyOf(id))),
    introduce,
  });
  return answer ? c.json(answer) : c.body(null, 202);
}
