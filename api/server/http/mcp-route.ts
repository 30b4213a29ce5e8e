import type { Context } from "hono";
import { randomId } from "../../contract/link/proof.ts";
import { operations } from "../../contract/operations.ts";
import { shorten } from "../../contract/paging.ts";
import { answerMcp } from "../../mcp/protocol.ts";
import { type Run, standardTools, walletTools } from "../../mcp/tools.ts";
import type { Caller } from "../access/callers.ts";
import type { Bridge } from "../bridge.ts";
import { perform } from "../perform.ts";
import { withdraw, withdrawalOf } from "./hang-up.ts";
import { checkInput, readBody } from "./read-input.ts";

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
  const withdrawal = withdrawalOf(c);
  const keyOf = (id: unknown): string => JSON.stringify([holder.id, session, id]);
  const runFor =
    (id: unknown): Run =>
    (name, input) => {
      running.set(keyOf(id), withdrawal);
      const call = { bridge, caller, withdrawn: withdrawal.signal };
      return perform(name, async () => checkInput(operations[name], input), call).finally(() =>
        running.delete(keyOf(id)),
      );
    };
  const introduce = (name: string): void =>
    c.header("mcp-session-id", `${Buffer.from(name).toString("base64url")}.${randomId(12)}`);
  const answer = await answerMcp(await readBody(c.req), {
    tools: bridge.wallet ? [...standardTools, ...walletTools] : standardTools,
    runFor,
    cancel: (id) => withdraw(running.get(keyOf(id))),
    introduce,
  });
  return answer ? c.json(answer) : c.body(null, 202);
}
