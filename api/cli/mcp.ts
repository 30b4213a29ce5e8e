import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";
import { type BridgeAddress, findBridge } from "../client/find-bridge.ts";
import { call, exchange, readBytes } from "../client/request.ts";
import { spawnBridge } from "../client/spawn-bridge.ts";
import { PillionError, toFailure } from "../contract/errors.ts";
import { limits, waits } from "../contract/limits.ts";
import { isGone } from "../home/bridge-file.ts";
import { defaultHome } from "../home/files.ts";
import { rpcError } from "../mcp/protocol.ts";

/** MCP on standard input and output. Each message goes to the bridge's `/mcp`, wherever the bridge is by then. */
export async function mcp(port: number | undefined): Promise<void> {
  let session = "";
  let starting: Promise<unknown> | undefined;
  let last: BridgeAddress | undefined;
  let newAt = 0;
  let answering = false;

  async function reachBridge(): Promise<BridgeAddress> {
    try {
      const found = findBridge();
      if (answering || process.env.PILLION_URL || !(await isGone(found))) return found;
    } catch (error) {
      if (!(error instanceof PillionError) || error.code !== "no_bridge") throw error;
    }
    // Browsers dial the port that they were paired on, so a restart keeps it.
    const wanted = port ?? (last && new URL(last.url).port);
    starting ??= spawnBridge(defaultHome(), wanted === undefined ? [] : ["--port", String(wanted)], true)
      .then((child) => void child.unref())
      .finally(() => (starting = undefined));
    // Another agent may have started one at the same moment, and that one will do.
    const failure = await starting.catch((error: Error) => error);
    newAt = Date.now();
    try {
      const found = findBridge();
      if (failure && (await isGone(found))) throw failure;
      return found;
    } catch (error) {
      throw failure ?? error;
    }
  }

  async function forward(line: string, isCall: boolean): Promise<string> {
    const bridge = await reachBridge();
    if (last && (last.url !== bridge.url || last.token !== bridge.token)) newAt = Date.now();
    last = bridge;
    // A paired browser takes a moment to find a bridge that has only just started.
    while (isCall && Date.now() < newAt + waits.returnMs && (await call(bridge, "status", {})).browsers.length === 0)
      await delay(waits.programPollMs);
    const response = await exchange(bridge, {
      method: "POST",
      path: "/mcp",
      body: line,
      headers: { "mcp-session-id": session },
      timeoutMs: limits.maxTimeoutMs,
    });
    answering = true;
    session = String(response.headers["mcp-session-id"] ?? session);
    return (await readBytes(bridge, response)).toString().trim();
  }

  function failed(line: string, isCall: boolean, thrown: unknown): string {
    const { code, message, hint } = toFailure(thrown);
    answering = false;
    const text = `${code}: ${message}\n${hint}`;
    let id: string | number | undefined;
    try {
      id = JSON.parse(line).id;
    } catch {}
    if (id === undefined) return "";
    return JSON.stringify(
      isCall
        ? { jsonrpc: "2.0", id, result: { isError: true, content: [{ type: "text", text }] } }
        : rpcError(id, -32_000, text),
    );
  }

  for await (const line of createInterface(process.stdin)) {
    if (!line.trim()) continue;
    const isCall = line.includes('"tools/call"');
    void forward(line, isCall)
      .catch((error) => failed(line, isCall, error))
      .then((answer) => answer && process.stdout.write(`${answer}\n`));
  }
}
