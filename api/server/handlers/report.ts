import { readExtra } from "../../captures/report/extras.ts";
import { reportPage } from "../../captures/report/page.ts";
import type { CaptureView } from "../../captures/view.ts";
import { PillionError } from "../../contract/errors.ts";
import { limits } from "../../contract/limits.ts";
import { popupUser } from "../../contract/link/errands.ts";
import { type Input, operations } from "../../contract/operations.ts";
import { attachment } from "../file-response.ts";
import { diagnoseStored } from "./diagnosis.ts";
import type { Call, Handlers } from "./handler.ts";
import { inspectFor } from "./inspection.ts";

async function screenshotFor(capture: CaptureView, { bridge, caller }: Call): Promise<string> {
  const { tab, imported } = capture.info;
  if (imported) {
    const kept = readExtra(capture, "report")?.screenshot;
    if (kept) return kept;
    throw new PillionError("not_found", "That imported capture has no screenshot.", "Leave out the screenshot.");
  }
  const input = operations.get_screenshot.input.parse({ tab, format: "jpeg" });
  try {
    const { mimeType, base64 } = await bridge.browsers.choose({ tab }).call("get_screenshot", input, caller);
    return `data:${mimeType};base64,${base64}`;
  } catch (error) {
    if (!(error instanceof PillionError)) throw error;
    throw new PillionError(error.code, `The screenshot failed: ${error.message}`, "Leave out the screenshot.");
  }
}

/** The report's HTML. */
export async function makeReport(input: Input<"get_report">, call: Call): Promise<string> {
  const { bridge, caller, cancelled } = call;
  const [{ writeReport }, { copyWithoutSecrets }, { redact }] = await Promise.all([
    import("../../captures/report/write-report.ts"),
    import("../../captures/report/without-secrets.ts"),
    import("../../contract/redaction/redact.ts"),
  ]);
  const stored = bridge.recordings.find(input.capture, caller);
  const closed = new AbortController();
  const signal = AbortSignal.any([closed.signal, cancelled, caller.ended]);
  const copy = stored.info.secrets
    ? bridge.captures.create(popupUser.id, { secrets: false, bodies: "all" })
    : undefined;
  const copyId = copy?.info.id;
  const unwatch = bridge.gate.watch(stored, caller, (why) => closed.abort(why));
  try {
    await inspectFor(stored, 0, call);
    await bridge.recordings.caughtUp(stored.info.id, caller);
    const view = bridge.gate.viewToSend(stored);
    const screenshot = input.screenshot ? await screenshotFor(view, call) : undefined;
    const { known, leftOut = [] } = copy ? await copyWithoutSecrets(view, copy, signal) : {};
    const note = redact(input.note?.trim() ?? readExtra(view, "report")?.note ?? "", known) || undefined;
    const diagnosis = await diagnoseStored(copy || view, { limit: limits.reportFindings, sourceMaps: false }, call);
    const html = await writeReport(copy || view, { note, screenshot, diagnosis, leftOut }, await reportPage());
    signal.throwIfAborted();
    return html;
  } finally {
    unwatch();
    copy?.stop("requested");
    if (copyId) bridge.captures.delete([copyId]);
  }
}

export function reportResponse(html: string, filename: string): Response {
  return new Response(html, {
    headers: {
      "content-type": "text/html; charset=utf-8",
      "content-security-policy": "sandbox allow-scripts",
      "cache-control": "no-store",
      ...attachment(filename),
    },
  });
}

export const reportHandlers: Handlers<"get_report"> = {
  async get_report(input, call) {
    const { id } = call.bridge.recordings.find(input.capture, call.caller).info;
    return reportResponse(await makeReport({ ...input, capture: id }, call), `pillion-${encodeURIComponent(id)}.html`);
  },
};
