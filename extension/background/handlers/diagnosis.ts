import { messageOf } from "../../../api/contract/errors.ts";
import type { Event } from "../../../api/contract/events.ts";
import type { PastFailure } from "../../content/protocol.ts";
import type { CapturesPlatform } from "../captures/platform.ts";
import type { Recorders } from "../captures/recorders.ts";
import type { DocumentParts } from "../documents/documents.ts";
import { readFrames } from "../documents/each-frame.ts";
import type { Drawing } from "../driving/drawing.ts";
import { blockedRequest } from "../guard/blocked-request.ts";
import type { GuardedTabs } from "../guard/guarded-tabs.ts";
import type { Patches } from "../patches/patches.ts";
import { finishEvent } from "../secrets/exit.ts";
import type { Secrets } from "../secrets/secrets.ts";
import { cleanOrderHandlers } from "./clean-order.ts";
import type { Handlers } from "./handler.ts";
import { inspectionHandlers } from "./inspection.ts";

function eventsOf({ url, resourceType, status, error, cause }: PastFailure, index: number): Event[] {
  const about = { time: 0, request: `r0${index}`, url };
  const request = { type: "request", ...about, method: "GET", resourceType } as const;
  return [
    request,
    ...(status ? [{ type: "response", ...about, status } as const] : []),
    { type: "loading_failed", ...about, resourceType, error, cause },
  ];
}

interface Parts extends DocumentParts {
  platform: CapturesPlatform;
  patches: Patches;
  secrets: Secrets;
  drawing: Drawing;
  guard: GuardedTabs;
  recorders: Recorders;
}

export const diagnosisHandlers = (
  parts: Parts,
): Handlers<"recall" | "inspect_page" | "await_quiet" | "clean_order"> => ({
  ...inspectionHandlers(parts),
  ...cleanOrderHandlers(parts),

  async recall(_, call) {
    const { grants, documents, platform } = parts;
    const { tabId } = call;
    const { top, others, omissions } = await readFrames(true, call, parts, (address) =>
      documents.read(address, call, async (doc) => ({
        ...(await doc.ask("failures", {}, call)),
        places: doc.places,
      })),
    );
    const known = await platform
      .recall(tabId, call)
      .catch((error) => ({ failures: [], lines: [], coverage: `No console: ${messageOf(error)}` }));
    const pages = [top, ...others.map(({ value }) => value)];
    const byUrl = new Map<string, PastFailure>();
    for (const { failures, places } of [...pages, { failures: known.failures, places: top.places }]) {
      for (const failure of failures) {
        const earlier = byUrl.get(failure.url);
        if (!grants.reaches(tabId, [...places, failure.url], call.agent.id) || (earlier && failure.cause === "unknown"))
          continue;
        // The browser's log does not say which frame a failure was in, so it may be one that is out of reach.
        if (failures === known.failures && omissions.hiddenFrames && !earlier) continue;
        byUrl.set(failure.url, { ...failure, resourceType: earlier?.resourceType ?? failure.resourceType });
      }
    }
    const errors = known.lines.filter(
      ({ event, places }) =>
        (event.type === "exception" || event.level === "error") && grants.reaches(tabId, places, call.agent.id),
    );
    const blocked = parts.guard.cancelledIn(tabId).map(({ resourceType }) => ({ ...blockedRequest, resourceType }));
    const unread = (omissions.hiddenFrames ?? 0) + (omissions.unreadFrames?.length ?? 0);
    const coverage = [
      "From resource timing and broken elements.",
      known.coverage,
      pages.some(({ timingFull }) => timingFull) && "The browser timed only the first requests.",
      unread > 0 && `Frames not read: ${unread}.`,
      parts.patches.all().some((patch) => patch.tabId === tabId) && "The tab has patches, which may be the cause.",
      "A diagnosis with reload sees more.",
    ];
    const secrets = await parts.secrets.knownTo(call, "drafts");
    return {
      events: [...[...byUrl.values(), ...blocked].flatMap(eventsOf), ...errors.map(({ event }) => event)].map((event) =>
        finishEvent(event, secrets),
      ),
      coverage: coverage.filter(Boolean).join(" "),
    };
  },

  async await_quiet({ capture, stallMs }, call) {
    const recorder = parts.recorders.find(capture);
    if (recorder) await call.atMost(Math.min(stallMs, call.remainingMs / 2), recorder.traffic.quiet(call));
    return {};
  },
});
