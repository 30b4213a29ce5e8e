import { messageOf } from "../../../api/contract/errors.ts";
import { limits } from "../../../api/contract/limits.ts";
import type { AuditFinding } from "../../../api/contract/operations/audit.ts";
import { shorten } from "../../../api/contract/paging.ts";
import { redactProse } from "../../../api/contract/redaction/redact.ts";
import type { Address, DocumentParts } from "../documents/documents.ts";
import { readFrames } from "../documents/each-frame.ts";
import type { Drawing } from "../driving/drawing.ts";
import type { Secrets } from "../secrets/secrets.ts";
import { restricted } from "../tabs/tabs.ts";
import type { Handlers } from "./handler.ts";

const impacts: AuditFinding["impact"][] = ["critical", "serious", "moderate", "minor"];

/** Joins what several frames say of one rule. */
function merge(findings: AuditFinding[], limit: number, show: (problem: string) => string): AuditFinding[] {
  const gravestFirst = findings.toSorted((a, b) => impacts.indexOf(a.impact) - impacts.indexOf(b.impact));
  return Array.from(Map.groupBy(gravestFirst, ({ rule }) => rule).values(), (same) => ({
    ...(same[0] as AuditFinding),
    count: same.reduce((sum, { count }) => sum + count, 0),
    elements: same
      .flatMap(({ elements }) => elements)
      .slice(0, limit)
      .map((element) => ({ ...element, problem: show(element.problem) })),
  }));
}

export const auditHandlers = (parts: DocumentParts & { drawing: Drawing; secrets: Secrets }): Handlers<"audit"> => ({
  async audit({ selector, limit }, call) {
    const check = (address: Address) =>
      parts.documents.read(address, call, async (doc) => {
        const ask = () => doc.ask("audit", { selector, limit }, call);
        const first = await ask();
        if (first) return first;
        const target = { tabId: doc.tabId, frameIds: [doc.frameId] };
        const failure = await chrome.scripting
          .executeScript({ target, files: ["axe.min.js"], injectImmediately: true })
          .then(() => "it did not start", messageOf);
        // If the document has gone meanwhile, this question sends the work on to the next.
        const second = await ask();
        if (second) return second;
        throw restricted(`axe-core could not be loaded into this page: ${failure}`);
      });
    await parts.drawing.wake(call);
    call.waitingFor = { what: "The audit did not finish", hint: "Check a part with `selector`, or raise `timeoutMs`." };
    const { top, others, omissions } = await readFrames(selector === undefined, call, parts, check);
    const all = [top, ...others.map(({ value }) => value)];
    const known = await parts.secrets.knownTo(call);
    const show = (problem: string): string => shorten(redactProse(problem, known), limits.evidenceChars);
    const merged = (kind: "findings" | "undecided") =>
      merge(
        all.flatMap((frame) => frame[kind]),
        limit,
        show,
      );
    return {
      findings: merged("findings"),
      undecided: merged("undecided"),
      closedRoots: all.reduce((sum, { closedRoots }) => sum + closedRoots, 0) || undefined,
      skippedFrames: (selector !== undefined && top.frames) || undefined,
      ...omissions,
    };
  },
});
