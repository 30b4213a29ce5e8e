import { once } from "node:events";
import { rmSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { atMost } from "../contract/at-most.ts";
import { waits } from "../contract/limits.ts";
import { damaged, readJson, writeJson } from "./files.ts";

export interface BridgeFile {
  url: string;
  token: string;
  pid: number;
}

export function bridgeFilePath(home: string): string {
  return join(home, "bridge.json");
}

export function readBridgeFile(home: string): BridgeFile | undefined {
  const found = readJson(bridgeFilePath(home)) as Partial<BridgeFile> | null | undefined;
  if (found === undefined) return undefined;
  const { url, token, pid } = found ?? {};
  if (typeof url === "string" && URL.canParse(url) && typeof token === "string" && typeof pid === "number" && pid > 0) {
    return { url, token, pid };
  }
  throw damaged(bridgeFilePath(home), "it lacks a url, a token or a pid.");
}

export function writeBridgeFile(home: string, bridge: BridgeFile): void {
  writeJson(bridgeFilePath(home), bridge);
}

export function removeBridgeFile(home: string): void {
  rmSync(bridgeFilePath(home), { force: true });
}

/** Whether a process of this user has that id. */
export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/**
 * Whether nothing listens there. The process id in `bridge.json` may have passed to another program since.
 * A bridge that is only suspended or slow is not gone.
 */
export async function isGone({ url }: { url: string }): Promise<boolean> {
  const { hostname, port } = new URL(url);
  const socket = connect(Number(port || 80), hostname.replace(/[[\]]/g, ""));
  return atMost(waits.healthMs, once(socket, "connect"))
    .then(
      () => false,
      () => true,
    )
    .finally(() => socket.destroy());
}
