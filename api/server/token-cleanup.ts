import { limits } from "../contract/limits.ts";
import type { Bridge } from "./bridge.ts";

/** Ends a token's captures and patches when it is revoked or expires. */
export function cleanUpAfterTokens({ callers, browsers, captures, recordings }: Bridge): void {
  callers.on("ended", (agent) => {
    for (const capture of captures.all())
      if (capture.owner === agent.id) void recordings.stop(capture, limits.timeoutMs, "token_ended");
    for (const browser of browsers.all())
      browser.call("unpatch", { timeoutMs: limits.timeoutMs }, agent).catch(() => {});
  });
}
