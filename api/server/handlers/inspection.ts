import type { Capture } from "../../captures/capture.ts";
import { toFailure } from "../../contract/errors.ts";
import { waits } from "../../contract/limits.ts";
import type { Inspection } from "../../contract/page-state.ts";
import type { Caller } from "../access/callers.ts";
import type { Bridge } from "../bridge.ts";

interface Context {
  bridge: Bridge;
  caller: Caller;
}

/** Looks at a tab's page. It waits `patienceMs` for one that is blank or shows a spinner. It never fails. */
export async function inspectPage(
  tab: string,
  patienceMs: number,
  { bridge, caller }: Context,
  atMostMs = Infinity,
): Promise<Inspection> {
  const timeoutMs = Math.min(waits.recallMs + 2 * patienceMs, atMostMs);
  const emulated: string[] = [];
  try {
    const browser = bridge.browsers.choose({ tab });
    // Asked apart from the page, since a tab that is offline may show only the browser's error page.
    const { note } = await browser.call("emulation_note", { tab, timeoutMs }, caller);
    if (note) emulated.push(note);
    const page = await browser.call("inspect_page", { tab, patienceMs, timeoutMs }, caller);
    const { elements, fields, notes } = await bridge.filterRules
      .hiddenIn((selectors) => browser.call("hidden_elements", { tab, selectors, timeoutMs }, caller), browser.name)
      .catch(() => ({ elements: [], fields: {}, notes: ["Elements that an extension hides were not looked for."] }));
    const hidden = elements.map(({ label, documentUrl }) => ({ label, documentUrl }));
    return { page, hidden: { elements: hidden, ...fields }, notes: [...emulated, ...notes] };
  } catch (error) {
    const { code, message } = toFailure(error);
    return {
      notes: [
        ...emulated,
        code === "page_restricted" ? "The browser keeps pillion out of this page." : `No look at the page: ${message}`,
      ],
    };
  }
}

/** Stores a look at the page with a capture that is recording. A page opened before `since` is not the one wanted. */
export async function inspectFor(capture: Capture, patienceMs: number, context: Context, since = 0): Promise<void> {
  if (capture.info.state !== "recording") return;
  const inspection = await inspectPage(capture.info.tab, patienceMs, context);
  const isOld = inspection.page && inspection.page.openedAt < since;
  capture.saveInspection(
    isOld ? { notes: [...inspection.notes, "The tab still shows the page from before the reload."] } : inspection,
  );
}
