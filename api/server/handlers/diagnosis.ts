import { diagnoseCapture, diagnoseRecollection } from "../../captures/diagnosis/diagnose.ts";
import type { Handlers } from "./handler.ts";

export const diagnosisHandlers: Handlers<"diagnose" | "diagnose_capture"> = {
  async diagnose({ tab, reload, limit, timeoutMs }, { bridge, caller }) {
    const browser = bridge.browsers.choose({ tab });
    if (!reload) return diagnoseRecollection(await browser.call("recall", { tab, timeoutMs }, caller), limit);
    const deadline = Date.now() + timeoutMs;
    const { id, reloadError } = await bridge.recordings.start(
      { tab, reload, secrets: false, bodies: "text", timeoutMs },
      caller,
    );
    const capture = bridge.recordings.find(id, caller);
    // Widgets fetch what they need after the load event. If this fails, the capture itself says why.
    await browser.call("await_quiet", { capture: id, timeoutMs: Math.max(1, deadline - Date.now()) }).catch(() => {});
    await bridge.recordings.stop(capture, timeoutMs);
    return {
      ...(await diagnoseCapture(
        bridge.gate.view(capture, caller),
        limit,
        reloadError ?? "Watched until the network first fell quiet.",
      )),
      capture: id,
    };
  },

  async diagnose_capture({ capture, limit }, { bridge, caller }) {
    return diagnoseCapture(await bridge.recordings.caughtUp(capture, caller), limit);
  },
};
