import { diagnoseCapture, diagnoseRecollection, type Options } from "../../captures/diagnosis/diagnose.ts";
import { limits } from "../../contract/limits.ts";
import type { Bridge } from "../bridge.ts";
import type { Handlers } from "./handler.ts";
import { inspectFor, inspectPage } from "./inspection.ts";
import { mapStacks } from "./source-maps.ts";

/** The share of a call's time for which a load may stand still: 5 s of the usual 30 s. */
const stallShare = limits.settleMs / limits.timeoutMs;

function rulesFrom({ filterRules }: Bridge, browserName?: string): Options["findRules"] {
  return (groups, page) => filterRules.ofRequests(groups, browserName ?? (page?.isFirefox ? "Firefox" : "Chromium"));
}

export const diagnosisHandlers: Handlers<"diagnose" | "diagnose_capture"> = {
  async diagnose({ tab: named, reload, sourceMaps = reload, limit, timeoutMs }, context) {
    const { bridge, caller } = context;
    const browser = bridge.browsers.choose({ tab: named });
    const deadline = Date.now() + timeoutMs;
    const left = (): number => Math.max(1, deadline - Date.now());
    const patience = (): number => Math.min(limits.drawMs, left() / 2);
    const options = { limit, findRules: rulesFrom(bridge, browser.name) };
    if (!reload) {
      // The look comes first, because it may wait for the page, which may fail meanwhile.
      const inspection = await inspectPage(named, patience(), context, Math.ceil(timeoutMs / 3));
      const known = await browser.call("recall", { tab: named, timeoutMs: left() }, caller);
      const diagnosis = await diagnoseRecollection(known, inspection, options);
      await mapStacks(diagnosis.findings, { tab: named, sourceMaps, deadline }, context);
      return diagnosis;
    }

    const stallMs = Math.max(limits.settleMs, timeoutMs * stallShare);
    const order = { tab: named, reload, secrets: false, bodies: "text", timeoutMs } as const;
    const { id, tab, startedAt, reloadError } = await bridge.recordings.start(order, caller, stallMs);
    const capture = bridge.recordings.find(id, caller);
    // Widgets fetch what they need after the load event. If this fails, the capture itself says why.
    const quiet = () => browser.call("await_quiet", { capture: id, stallMs, timeoutMs: left() }).catch(() => {});
    if (!reloadError) await quiet();
    // A page that has had its time, or that an exception has left blank, is not waited for.
    await inspectFor(
      capture,
      reloadError || capture.info.counts.exceptions > 0 ? 0 : patience(),
      context,
      Date.parse(startedAt),
    );
    await bridge.recordings.stop(capture, timeoutMs);
    const view = bridge.gate.view(capture, caller);
    const diagnosis = await diagnoseCapture(view, { ...options, reloadError });
    await mapStacks(diagnosis.findings, { tab, sourceMaps, capture: view, deadline }, context);
    return { ...diagnosis, capture: id };
  },

  async diagnose_capture({ capture: id, sourceMaps, limit }, context) {
    const { bridge, caller } = context;
    const stored = bridge.recordings.find(id, caller);
    await inspectFor(stored, 0, context);
    const capture = await bridge.recordings.caughtUp(stored.info.id, caller);
    const diagnosis = await diagnoseCapture(capture, { limit, findRules: rulesFrom(bridge) });
    await mapStacks(diagnosis.findings, { tab: capture.info.tab, sourceMaps, capture }, context);
    return diagnosis;
  },
};
