import type { AuditFinding } from "../contract/operations/audit.ts";
import { omitted } from "./omissions.ts";
import { counted, lines, oneRow, words } from "./words.ts";
import type { Writers } from "./writers.ts";

function findingText({ rule, impact, help, count, elements }: AuditFinding, label: string = impact): string {
  const rows = elements.map(({ element, problem }, index) =>
    words(element, problem !== elements[index - 1]?.problem && problem),
  );
  const more = count - elements.length;
  return oneRow(lines(`${label} ${rule}: ${help}`, ...rows, more > 0 && `and ${more} more; raise limit`));
}

export const auditWriters: Writers<"audit"> = {
  audit: ({ findings, undecided, closedRoots, skippedFrames, ...omissions }) =>
    lines(
      ...findings.map((finding) => findingText(finding)),
      findings.length === 0 && "No rule is broken, as far as a program can tell.",
      ...undecided.map((finding) => findingText(finding, "undecided")),
      closedRoots && `[${counted(closedRoots, "closed shadow root")} not checked]`,
      skippedFrames && `[${counted(skippedFrames, "frame")} not checked; leave out selector]`,
      omitted(omissions),
    ),
};
