import { compareCaptures } from "../../captures/compare/compare.ts";
import type { Handlers } from "./handler.ts";

export const compareHandlers: Handlers<"compare"> = {
  async compare({ capture, with: other, ...page }, { bridge, caller, cancelled }) {
    const [working, broken] = await Promise.all([
      bridge.recordings.caughtUp(other, caller),
      bridge.recordings.caughtUp(capture, caller),
    ]);
    return compareCaptures(working, broken, page, cancelled);
  },
};
