import { limits } from "../contract/limits.ts";
import type { Bridge } from "./bridge.ts";

/** Ends a token's captures and patches when it is revoked or expires, and keeps browsers told of the good ones. */
export function cleanUpAfterTokens({ callers, browsers, captures, recordings }: Bridge): void {
  const tellTokens = (): void => {
    for (const browser of browsers.all()) browser.tellTokens(callers.goodIds());
  };
  // A token may have ended since the welcome.
  browsers.on("joined", (browser) => browser.tellTokens(callers.goodIds()));
  callers.on("changed", tellTokens);
  callers.on("ended", (agent) => {
    tellTokens();
    for (const capture of captures.all())
      if (capture.owner === agent.id) void recordings.stop(capture, limits.timeoutMs, "token_ended");
    for (const browser of browsers.all())
      browser.call("unpatch", { timeoutMs: limits.timeoutMs }, agent).catch(() => {});
  });
}
