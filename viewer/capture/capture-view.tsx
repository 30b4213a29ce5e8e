import type { ComponentChildren, VNode } from "preact";
import type { CaptureInfo } from "../../api/contract/operations/captures.ts";
import type { Diagnosis } from "../../api/contract/operations/diagnosis.ts";
import { counted, duration, inWords, moment, number } from "../ui/format.ts";
import { type Load, Loaded } from "../ui/load.tsx";
import { Findings } from "./findings.tsx";
import { Timeline, type TimelineProps } from "./timeline.tsx";

export function CaptureTags({
  info: { state, pauseReason, stopReason, imported, secrets },
}: {
  info: CaptureInfo;
}): VNode {
  const reason = state === "paused" ? pauseReason : stopReason !== "requested" && stopReason;
  return (
    <>
      {state === "recording" && <span class="tag live">Recording</span>}
      {state !== "recording" && reason && <span class="tag warning">{inWords(`${state}: ${reason}`)}</span>}
      {imported && <span class="tag">Imported</span>}
      {secrets && <span class="tag warning">Keeps secrets</span>}
    </>
  );
}

interface CaptureViewProps extends TimelineProps {
  diagnosis: Load<Diagnosis>;
  /** More facts for the line under the title. */
  about?: string | undefined;
  actions?: ComponentChildren;
  /** Shown above the diagnosis. */
  children?: ComponentChildren;
}

/** One capture, in the viewer and in a report alike. */
export function CaptureView({ diagnosis, about, actions, children, ...timeline }: CaptureViewProps): VNode {
  const { info } = timeline;
  const { url, startedAt, stoppedAt, counts } = info;
  const facts = [
    moment(startedAt),
    stoppedAt && duration(Date.parse(stoppedAt) - Date.parse(startedAt)),
    about,
    counted(counts.requests, "request"),
    counts.failed && `${number(counts.failed)} failed`,
    counts.exceptions && counted(counts.exceptions, "exception"),
    counts.gaps && counted(counts.gaps, "gap"),
  ];
  return (
    <div class="capture">
      <header class="title">
        <div class="grow">
          <h1>{url || info.id}</h1>
          <p class="quiet">
            <CaptureTags info={info} /> {facts.filter(Boolean).join(" · ")}
          </p>
        </div>
        <div class="actions">{actions}</div>
      </header>
      <div class="summary">
        {children}
        <details class="section diagnosis" open>
          <summary>
            <h2>Diagnosis</h2>
            {diagnosis.value && <span class="quiet">{counted(diagnosis.value.total, "finding")}</span>}
          </summary>
          <Loaded load={diagnosis} what="the diagnosis">
            {(value) => <Findings diagnosis={value} hasTimeline />}
          </Loaded>
        </details>
      </div>
      <Timeline {...timeline} />
    </div>
  );
}
