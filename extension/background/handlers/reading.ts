import { PillionError } from "../../../api/contract/errors.ts";
import { brief, eventFilter } from "../../../api/contract/event-filter.ts";
import type { ElementInfo } from "../../../api/contract/operations/reading.ts";
import { pageOf, shorten } from "../../../api/contract/paging.ts";
import type { KnownSecrets } from "../../../api/contract/redaction/known-secrets.ts";
import { redact, redactBody, redactProse } from "../../../api/contract/redaction/redact.ts";
import { withMargin } from "../../rules/margin.ts";
import { clipRedacted } from "../../rules/safe-cuts.ts";
import type { CapturesPlatform } from "../captures/platform.ts";
import { DocumentGone } from "../documents/document-port.ts";
import type { DocumentParts } from "../documents/documents.ts";
import { topOf } from "../documents/documents.ts";
import { readFrames } from "../documents/each-frame.ts";
import type { Call } from "../lifetime/call.ts";
import type { Patches } from "../patches/patches.ts";
import { fetchPdf, looksLikePdf } from "../reading/pdf.ts";
import { finishEvent } from "../secrets/exit.ts";
import type { Secrets } from "../secrets/secrets.ts";
import type { Handlers } from "./handler.ts";

interface Parts extends DocumentParts {
  platform: CapturesPlatform;
  secrets: Secrets;
  patches: Patches;
}

/** Redacts an element's texts, and only then cuts them. */
function finishElement(element: ElementInfo, maxChars: number, known: KnownSecrets): ElementInfo {
  let truncated: true | undefined;
  const cut = (raw: string, clean = redact(raw, known)): string => {
    const kept = clipRedacted(raw, clean, maxChars);
    if (kept !== clean) truncated = true;
    return kept;
  };
  const { attributes, text, value, html } = element;
  return {
    ...element,
    attributes: Object.fromEntries(Object.entries(attributes).map(([name, each]) => [name, cut(each)])),
    text: cut(text, redactProse(text, known)),
    value: value && cut(value),
    html: cut(html, redactBody(html, "text/html", known).text),
    truncated,
  };
}

/** The bridge reads the text from `pdfBytes`, and sends it back to be redacted. */
async function pdfForBridge(selector: string | undefined, call: Call, { tabs, patches }: Parts) {
  if (selector !== undefined)
    throw new PillionError("element_not_found", "A PDF has no elements.", "Read its text without a selector.");
  const tab = await tabs.get(call.tabId, call);
  const isPatched = patches.all().some(({ tabId }) => tabId === tab.id);
  const pdfBytes = await fetchPdf(tab, isPatched, call);
  return { text: "", truncated: false, totalChars: 0, url: tab.url, title: tab.title ?? "", pdfBytes };
}

export const readingHandlers = (parts: Parts): Handlers<"get_text" | "get_elements" | "get_console"> => ({
  async get_text(input, call) {
    const { selector, format } = input;
    const read = await readFrames(input.frames, call, parts, (address) =>
      parts.documents.ask(address, "text", { selector, format }, call),
    ).catch(async (error) => {
      if (error.code !== "page_restricted" || !looksLikePdf(await parts.tabs.get(call.tabId, call))) throw error;
    });
    const isPdf = async (): Promise<boolean> =>
      (await parts.documents.ask(topOf(call.tabId), "pageInfo", {}, call)).contentType === "application/pdf";
    if (!read || (!read.top.text && (await isPdf()))) return pdfForBridge(selector, call, parts);
    const { top, others, omissions } = read;
    const framed = others.filter(({ value }) => value.found);
    if (selector !== undefined && !top.found && framed.length === 0) {
      throw new PillionError(
        "element_not_found",
        `Nothing matches "${shorten(selector, 200)}".`,
        input.frames ? "Read the text without a selector." : "If it is in a frame, add `frames`.",
      );
    }
    const known = await parts.secrets.knownTo(call);
    const sections = framed.map(({ id, url, value }) => `--- frame ${id}: ${redact(url, known)}\n${value.text}`);
    const whole = redactProse([top.text, ...sections].filter(Boolean).join("\n\n"), known);
    return { ...pageOf(whole, input), url: top.url, title: top.title, ...omissions };
  },

  async get_elements(input, call) {
    const { selector, styles, maxChars, frames, offset, limit } = input;
    // Across frames, any one of them may hold the whole page of results.
    const range = frames ? { offset: 0, limit: offset + limit } : { offset, limit };
    const { top, others, omissions } = await readFrames(input.frames, call, parts, (address) =>
      parts.documents.ask(address, "elements", { selector, styles, maxChars: withMargin(maxChars), ...range }, call),
    );
    const framed = others.flatMap(({ id, value }) => value.elements.map((element) => ({ ...element, frame: id })));
    const elements = frames ? [...top.elements, ...framed].slice(offset, offset + limit) : top.elements;
    const known = await parts.secrets.knownTo(call);
    return {
      elements: elements.map((element) => finishElement(element, maxChars, known)),
      total: others.reduce((sum, { value }) => sum + value.total, top.total),
      ...omissions,
    };
  },

  async get_console({ level, match, limit, offset, maxChars }, call) {
    const { grants, platform, documents } = parts;
    const { tabId } = call;
    const { lines, coverage } = await documents.read(topOf(tabId), call, async (doc) => {
      await doc.ask("settle", {}, call);
      return platform
        .readConsole(tabId, call)
        .catch((error) => Promise.reject(doc.isAlive ? error : new DocumentGone()));
    });
    const inReach = lines.filter(({ places }) => grants.reaches(tabId, places, call.agent.id));
    const known = await parts.secrets.knownTo(call, "drafts");
    const events = inReach.map(({ event }) => finishEvent(event, known)).filter(eventFilter({ level, match }));
    const end = Math.max(0, events.length - offset);
    const withheld = lines.length - inReach.length;
    return {
      events: events.slice(Math.max(0, end - limit), end).map((event) => brief(event, maxChars)),
      total: events.length,
      coverage: withheld > 0 ? `${coverage} ${withheld} lines from sites out of reach are left out.` : coverage,
    };
  },
});
