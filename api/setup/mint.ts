import { type BridgeAddress, findBridge } from "../client/find-bridge.ts";
import { call } from "../client/request.ts";
import type { PillionError } from "../contract/errors.ts";
import type { Level } from "../contract/fields.ts";
import { isGone } from "../home/bridge-file.ts";
import { makePrivateFolder } from "../home/files.ts";
import { TokenFile } from "../home/tokens.ts";

async function bridgeOf(home: string): Promise<BridgeAddress | undefined> {
  try {
    const bridge = findBridge({ url: "", token: "" }, home);
    return (await isGone(bridge)) ? undefined : bridge;
  } catch (error) {
    if ((error as PillionError).code !== "no_bridge") throw error;
    return undefined;
  }
}

// A running bridge holds its home's tokens in memory, so changes go through it.

export async function createToken(home: string, name: string, scope: Level): Promise<{ id: string; token: string }> {
  makePrivateFolder(home);
  const bridge = await bridgeOf(home);
  return bridge ? call(bridge, "create_token", { name, scope }) : new TokenFile(home).create(name, scope);
}

export async function revokeToken(home: string, id: string): Promise<void> {
  const bridge = await bridgeOf(home);
  if (bridge) await call(bridge, "revoke_token", { id });
  else new TokenFile(home).revoke(id);
}
