import type { OperationName } from "../contract/operations.ts";
import { shorten } from "../contract/paging.ts";
import { version } from "../contract/version.ts";
import { callMoreTools, listTools, moreTools } from "./more-tools.ts";
import { callTool, instructions, type Run } from "./tools.ts";

const protocolVersions = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];

interface Message {
  id?: string | number;
  method?: string;
  params?: {
    name?: string;
    requestId?: unknown;
    arguments?: Record<string, unknown>;
    protocolVersion?: string;
    clientInfo?: { name?: string; title?: string };
  };
}

export interface Conversation {
  tools: OperationName[];
  runFor(id: unknown): Run;
  cancel(id: unknown): void;
  introduce(clientName: string): void;
}

export const rpcError = (id: Message["id"] | null, code: number, message: string): object => ({
  jsonrpc: "2.0",
  id,
  error: { code, message },
});

async function answerOne(
  message: Message | null,
  { tools, runFor, cancel, introduce }: Conversation,
): Promise<object | undefined> {
  if (typeof message !== "object" || message === null) return rpcError(null, -32_600, "That is no JSON-RPC message.");
  const { id, method, params } = message;
  if (method === "notifications/cancelled") cancel(params?.requestId);
  if (id === undefined || method === undefined) return undefined;
  const result = (value: object): object => ({ jsonrpc: "2.0", id, result: value });
  switch (method) {
    case "initialize": {
      const name = params?.clientInfo?.title ?? params?.clientInfo?.name;
      introduce(typeof name === "string" ? shorten(name.trim(), 60) : "");
      const protocolVersion =
        protocolVersions.find((known) => known === params?.protocolVersion) ?? protocolVersions[0];
      return result({
        protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: "pillion", version },
        instructions,
      });
    }
    case "ping":
      return result({});
    case "tools/list":
      return result({ tools: listTools(tools) });
    case "tools/call": {
      if (params?.name === moreTools) return result(await callMoreTools(tools, { ...params.arguments }, runFor(id)));
      const name = tools.find((known) => known === params?.name);
      return name
        ? result(await callTool(name, { ...params?.arguments }, runFor(id)))
        : rpcError(id, -32_602, "There is no such tool. tools/list has them.");
    }
    default:
      return rpcError(id, -32_601, "pillion has only tools.");
  }
}

/** Answers one MCP message, or a batch. Notifications get nothing. */
export async function answerMcp(text: string, conversation: Conversation): Promise<object | undefined> {
  let parsed: Message | Message[];
  try {
    parsed = JSON.parse(text);
  } catch {
    return rpcError(null, -32_700, "The message is not JSON.");
  }
  if (!Array.isArray(parsed)) return answerOne(parsed, conversation);
  const answers = (await Promise.all(parsed.map((message) => answerOne(message, conversation)))).filter(Boolean);
  return answers.length > 0 ? answers : undefined;
}
