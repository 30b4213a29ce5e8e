import { createWriteStream, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import type { BridgeAddress } from "../client/find-bridge.ts";
import { readBytes, send } from "../client/request.ts";
import { messageOf, PillionError } from "../contract/errors.ts";
import type { OperationName } from "../contract/operations.ts";
import routes from "../contract/routes.derived.ts";
import { say, warn } from "./output.ts";

/** Writes an answer that is not JSON to a file, or to standard output. A picture goes to a new file unless told. */
export async function download(
  bridge: BridgeAddress,
  name: OperationName,
  { output, ...input }: Record<string, unknown>,
): Promise<void> {
  const response = await send(bridge, name, input);
  const ending = /^(?:image|video|audio)\/([a-z0-9]{1,8})/.exec(response.headers["content-type"] ?? "")?.[1];
  const path =
    (output as string | undefined) ??
    (ending
      ? join(mkdtempSync(join(tmpdir(), "pillion-")), `${routes[name].command?.match(/^\w+/)?.[0]}.${ending}`)
      : "-");
  try {
    if (path !== "-") await pipeline(response, createWriteStream(path, { mode: 0o600 }));
    else if (process.stdout.isTTY) say((await readBytes(bridge, response)).toString());
    else await pipeline(response, process.stdout, { end: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EPIPE") return;
    throw new PillionError(
      "storage_failed",
      `The answer was not saved whole: ${messageOf(error)}`,
      "Check --output, and that the bridge is running.",
    );
  }
  if (path !== "-") say(resolve(path));
  const incomplete = response.headers["pillion-incomplete"];
  if (incomplete) warn(`[incomplete: ${decodeURIComponent(String(incomplete))}]`);
}
