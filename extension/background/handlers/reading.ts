import { PillionError } from "../../../api/contract/errors.ts";
import { brief, eventFilter } from "../../../api/contract/event-filter.ts";
import { pageOf, shorten } from "../../../api/contract/paging.ts";
import { redact, redactValue } from "../../../api/contract/redaction/redact.ts";
import type { CapturesPlatform } from "../captures/platform.ts";
import { DocumentGone } from "../documents/document-port.ts";
import type { DocumentParts } from "../documents/documents.ts";
import { topOf } from "../documents/documents.ts";
import { readFrames } from "../documents/each-frame.ts";
import type { Handlers } from "./handler.ts";

interface Parts extends DocumentParts {
  platform: CapturesPlatform;
}

export const readingHandlers = (parts: Parts): Handlers<"get_text" | "get_elements" | "get_console"> => ({
  async get_text(input, call) {
    const { selector, format } = input;
    const { top, others, omissions } = await readFrames(input.frames, call, parts, (address) =>
      parts.documents.ask(address, "text", { selector, format }, call),
    );
    const framed = others.filter(({ value }) => value.found);
    if (selector !== undefined && !top.found && framed.length === 0) {
      throw new PillionError(
        "element_not_found",
        `Nothing matches "${shorten(selector, 200)}".`,
        input.frames ? "Read the text without a selector." : "If it is in a frame, add `frames`.",
      );
    }
    const sections = framed.map(({ id, url, value }) => `--- frame ${id}: ${url}\n${value.text}`);
    const whole = [top.text, ...sections].filter(Boolean).join("\n\n");
    return { ...pageOf(whole, input), url: redact(top.url), title: redact(top.title), ...omissions };
  },

  async get_elements(input, call) {
    const { selector, styles, maxChars, frames, offset, limit } = input;
    // Across frames, any one of them may hold the whole page of results.
    const range = frames ? { offset: 0, limit: offset + limit } : { offset, limit };
    const { top, others, omissions } = await readFrames(input.frames, call, parts, (address) =>
      parts.documents.ask(address, "elements", { selector, styles, maxChars, ...range }, call),
    );
    const framed = others.flatMap(({ id, value }) => value.elements.map((element) => ({ ...element, frame: id })));
    return {
      elements: frames ? [...top.elements, ...framed].slice(offset, offset + limit) : top.elements,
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
    const events = inReach.map(({ event }) => redactValue(event)).filter(eventFilter({ level, match }));
    const end = Math.max(0, events.length - offset);
    const withheld = lines.length - inReach.length;
    return {
      events: events.slice(Math.max(0, end - limit), end).map((event) => brief(event, maxChars)),
      total: events.length,
      coverage: withheld > 0 ? `${coverage} ${withheld} lines from sites out of reach are left out.` : coverage,
    };
  },
});
