import type { BridgeAddress } from "../client/find-bridge.ts";
import { call } from "../client/request.ts";
import { curlCommand } from "../contract/curl.ts";
import { limits } from "../contract/limits.ts";
import { say, warn } from "./output.ts";

export async function sayAsCurl(bridge: BridgeAddress, capture: string, wanted: string): Promise<void> {
  const request = await call(bridge, "get_request", { capture, request: wanted, maxChars: limits.maxChars });
  const command = curlCommand(request);
  say(command);
  if (request.requestBodyTruncated) warn(`[the body is incomplete: ${request.requestBodyTruncated}]`);
  if (command.includes("[redacted]")) warn("[secrets are redacted; a capture with --secrets keeps them]");
}
