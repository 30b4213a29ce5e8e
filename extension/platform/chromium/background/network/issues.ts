import type { Protocol } from "devtools-protocol";
import type { Cause } from "../../../../../api/contract/events.ts";
import { waits } from "../../../../../api/contract/limits.ts";
import type { TabSink } from "../../../../background/captures/platform.ts";
import { wasOwnRequest } from "../../../../background/documents/own-requests.ts";
import type { PastFailure } from "../../../../content/protocol.ts";
import { typeOfDirective } from "../../../../rules/hidden-failures.ts";
import type { Attachment } from "../debugger/attachment.ts";
import type { FrameTree } from "../debugger/frame-tree.ts";
import type { EventHandlers, Feature, Session } from "../debugger/session.ts";
import { failureOf } from "./causes.ts";
import { noteIn } from "./notes.ts";

/** A failure that the browser notes for DevTools' Issues panel. */
function failureIn({ details }: Protocol.Audits.InspectorIssue): PastFailure | undefined {
  const { contentSecurityPolicyIssueDetails: csp, mixedContentIssueDetails: mixed } = details;
  if (csp && !csp.isReportOnly) {
    return {
      url: csp.blockedURL ?? "",
      resourceType: typeOfDirective(csp.violatedDirective),
      error: `blocked by ${csp.violatedDirective}`,
      cause: "csp",
    };
  }
  if (mixed?.resolutionStatus === "MixedContentBlocked") {
    const resourceType =
      mixed.resourceType === "Frame" ? "frame" : mixed.resourceType === "Script" ? "script" : "fetch";
    return { url: mixed.insecureURL, resourceType, error: "blocked as mixed content", cause: "mixed_content" };
  }
  return undefined;
}

/** Reports what CSP and the mixed-content check stop before the network domain hears of it, as they do a `fetch`. */
export class IssueWatch implements Feature {
  private readonly replaying = new Set<Session>();
  /** The network's word on a failure comes just after the issue, or just before. */
  private readonly held = new Map<() => void, ReturnType<typeof setTimeout>>();

  constructor(
    private readonly frames: FrameTree,
    private readonly sink: TabSink,
    private readonly takeReported: (url: string) => boolean,
  ) {}

  readonly on: EventHandlers = {
    "Audits.issueAdded": ({ issue }, session) => {
      const failure = failureIn(issue);
      if (!failure || this.replaying.has(session)) return;
      const source = issue.details.contentSecurityPolicyIssueDetails?.sourceCodeLocation;
      const places = [...this.frames.requester(session, "Other", undefined), source?.url ?? ""];
      const time = Date.now();
      const report = (): void => {
        clearTimeout(this.held.get(report));
        this.held.delete(report);
        if (!this.takeReported(failure.url)) this.sink.refused({ ...failure, time, places });
      };
      this.held.set(report, setTimeout(report, waits.issueMs));
    },
  };

  async enable(session: Session): Promise<void> {
    // A frame that has only now appeared has nothing older than the capture to replay.
    if (!session.isNew) this.replaying.add(session);
    await session.tell("Audits.enable");
    this.replaying.delete(session);
  }

  flush(): void {
    for (const report of [...this.held.keys()]) report();
  }
}

const refusals: [RegExp, Cause, string][] = [
  [/^Access to [^']*'(http[^']*)'.* blocked by CORS policy/, "cors", "blocked by CORS policy"],
  [/^Mixed Content: .* insecure [^']*'([^']*)'.* has been blocked/, "mixed_content", "blocked as mixed content"],
  [
    /^(?:Loading|Connecting|Framing|Refused)[^']*'(http[^']*)'.*Content Security Policy(?!.*report-only)/,
    "csp",
    "blocked by the page's Content Security Policy",
  ],
];

/** The browser's log has these only as sentences, which it does not translate. */
function refusalIn(text: string): PastFailure | undefined {
  for (const [pattern, cause, error] of refusals) {
    const url = pattern.exec(text)?.[1];
    if (url) return { url, resourceType: "fetch", error, cause };
  }
  return undefined;
}

/** The failed loads that the browser still has in its log. */
export async function replayFailures(attachment: Attachment): Promise<PastFailure[]> {
  const failures: PastFailure[] = [];
  const issues: PastFailure[] = [];
  const refused: PastFailure[] = [];
  const release = attachment.observe({
    on: {
      "Log.entryAdded": ({ entry }) => {
        const { source, level, text, url, timestamp } = entry;
        const [noted, note] = noteIn(entry) ?? [];
        const resourceType = text.includes("apply style") ? "stylesheet" : "script";
        if (noted && note) refused.push({ url: noted, resourceType, error: note.reason, cause: note.cause });
        const refusal = source === "network" ? undefined : refusalIn(text);
        if (wasOwnRequest(refusal?.url ?? url, timestamp)) return;
        if (refusal) issues.push(refusal);
        if (source !== "network" || level !== "error" || !url) return;
        const status = Number(/status of (\d+)/.exec(text)?.[1]) || undefined;
        const [error, cause] = failureOf({ errorText: /net::[\w.]+/.exec(text)?.[0] ?? text });
        failures.push({ url, resourceType: "fetch", status, error, cause });
      },
    },
  });
  // The log is replayed only as it is switched on. It is left on, since a capture may be reading it.
  await Promise.all(
    attachment.sessions.map((session) =>
      session.awaitUnlessSilent(Promise.all([session.tell("Log.disable"), session.tell("Log.enable")])),
    ),
  );
  release();
  // The last word on a URL counts. An error page is refused for its type too, but its status is the cause.
  return [...refused, ...failures, ...issues];
}
