import { Hono } from "hono";
import { messageOf, PillionError, toFailure } from "../contract/errors.ts";
import { limits } from "../contract/limits.ts";
import { type Errand, type ErrandResults, popupUser } from "../contract/link/errands.ts";
import { randomSecret } from "../contract/link/proof.ts";
import { operations } from "../contract/operations.ts";
import { parseUrl } from "../contract/sites.ts";
import { theUser } from "./access/activity.ts";
import type { Bridge } from "./bridge.ts";
import type { Call } from "./handlers/handler.ts";
import { inspectFor } from "./handlers/inspection.ts";
import { makeReport, reportResponse } from "./handlers/report.ts";
import type { Browser } from "./link/browser.ts";

interface Bug {
  capture: string;
  /** Its report, which waits for the browser to download it, once. */
  file?: { code: string; expiry: number; name: string; html: string };
}

/** Does what popups ask for. Gives the route from which a browser downloads a report, by a code that only it was told. */
export function servePopupErrands(bridge: Bridge): Hono {
  const { browsers, recordings, captures, callers, activity } = bridge;
  const bugs = new Map<Browser, Bug>();
  const never = new AbortController().signal;
  const caller = { ...popupUser, scope: "session", ended: never } as const;
  const call: Call = { bridge, caller, cancelled: never };

  const discard = (browser: Browser): void => {
    const bug = bugs.get(browser);
    if (!bug) return;
    bugs.delete(browser);
    recordings.find(bug.capture, caller).stop("requested");
    captures.delete([bug.capture]);
  };

  const run = async (browser: Browser, errand: Errand): Promise<ErrandResults[Errand["do"]]> => {
    if (errand.do === "open_viewer") return { path: `/#/?code=${callers.viewer.issueCode()}` };
    if (errand.do === "discard_bug" || errand.do === "record_bug") {
      discard(browser);
      if (errand.do === "discard_bug") return {};
      const { id } = await recordings.start(operations.start_capture.input.parse({ tab: errand.tab }), caller);
      bugs.set(browser, { capture: id });
      if (!browsers.all().includes(browser)) discard(browser);
      return {};
    }
    const bug = bugs.get(browser);
    if (!bug) throw new PillionError("not_found", "The bridge no longer has that recording.", "Record it again.");
    const capture = recordings.find(bug.capture, caller);
    await inspectFor(capture, 0, call);
    await recordings.stop(capture, limits.timeoutMs);
    if (errand.do === "stop_bug") return {};
    const { note, screenshot } = errand;
    const input = { capture: bug.capture, note, screenshot };
    const site = parseUrl(capture.info.url)?.hostname.replace(/[^\w.-]/g, "") || "page";
    const name = `bug-${site}-${capture.info.startedAt.slice(0, 10)}.html`;
    const html = await makeReport(input, call);
    bug.file = { code: randomSecret(), expiry: Date.now() + limits.savedReportMs, name, html };
    return { path: `/saved-report/${bug.file.code}`, filename: name };
  };

  browsers.on("user", async (browser, message) => {
    if (message.type !== "errand") return;
    const { id, errand } = message;
    const answer = await run(browser, errand).then(
      (value) => ({ value, error: undefined }),
      (error) => ({ error: toFailure(error) }),
    );
    activity.add({ ...theUser, operation: errand.do, outcome: answer.error?.code ?? "ok" });
    browser.answerErrand({ id, ...answer });
  });
  browsers.on("left", (browser) => {
    try {
      discard(browser);
    } catch (error) {
      bridge.announce(messageOf(error));
    }
  });

  return new Hono().get("/saved-report/:code", (c) => {
    const bug = [...bugs.values()].find(({ file }) => file?.code === c.req.param("code"));
    const file = bug?.file;
    // The address stays in the browser's list of downloads, where other extensions can read it.
    delete bug?.file;
    if (file && file.expiry > Date.now()) return reportResponse(file.html, file.name);
    throw new PillionError("not_found", "That report is no longer on the bridge.", "Look in the browser's downloads.");
  });
}
