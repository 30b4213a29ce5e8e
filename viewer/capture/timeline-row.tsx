import type { VNode } from "preact";
import type { FoldedRequest } from "../../api/captures/request-fold.ts";
import type { Event } from "../../api/contract/events.ts";
import { shorten } from "../../api/contract/paging.ts";
import { servedByOf } from "../../api/contract/served-by.ts";
import { printable } from "../../api/contract/terminal-text.ts";
import { between, counted, duration, inWords, size, splitUrl } from "../ui/format.ts";
import { endOf, isError, type Row, type Span } from "./rows.ts";

/** An event's label, and its text. */
export function describe(event: Event): [string, string] {
  switch (event.type) {
    case "console":
      return [event.level, event.text];
    case "exception":
      return ["uncaught", event.text];
    case "step":
      return ["step", `${inWords(event.action)} ${event.role}${event.name && ` "${event.name}"`}`];
    case "navigation":
      return ["page", event.url];
    case "websocket":
      return [event.direction === "sent" ? "↑ sent" : "↓ got", event.binary ? `base64: ${event.text}` : event.text];
    case "server_event":
      return ["↓ event", event.name ? `${event.name}: ${event.text}` : event.text];
    case "modified":
      return ["patched", `${event.action}: ${event.method} ${event.url}`];
    case "gap":
      return [
        "gap",
        `${event.lost === null ? "Events may be" : counted(event.lost, "event")} missing: ${event.reason}`,
      ];
    default:
      return ["partial", `${inWords(event.type)}, of a request whose start was not recorded: ${event.url}`];
  }
}

export function sizeOf({ end }: FoldedRequest): number | undefined {
  return end?.type === "response_body" ? end.body.size : end && "size" in end ? end.size : undefined;
}

const oneLine = (text: string): string => printable(shorten(text, 400));

function Waterfall({ row, span, isPending }: { row: Row; span: Span; isPending: boolean }): VNode {
  const share = (ms: number): string => `${(100 * Math.max(0, ms)) / (span.to - span.from)}%`;
  const start = row.event.time;
  const end = isPending ? span.to : endOf(row);
  const answered = row.request?.response?.time ?? end;
  return (
    <span class="waterfall">
      <i class="lead" style={{ width: share(start - span.from) }} />
      {row.request ? (
        <>
          <i class="waiting" style={{ width: share(answered - start) }} />
          <i class="receiving" style={{ width: share(end - answered) }} />
        </>
      ) : (
        <i class="instant" />
      )}
    </span>
  );
}

function RequestCells({
  request: folded,
  isPending,
  excerpt,
}: {
  request: FoldedRequest;
  isPending: boolean;
  excerpt: string | undefined;
}): VNode {
  const { request, response, end, cause } = folded;
  const { host, rest } = splitUrl(shorten(request.url, 400));
  const servedBy = response && servedByOf(response);
  const bytes = sizeOf(folded);
  return (
    <>
      <span class="label">{response?.status ?? (cause ? "failed" : isPending ? "pending" : "unknown")}</span>
      <span class="what">
        <b>{request.method}</b> <bdi>{oneLine(rest)}</bdi>{" "}
        {cause && cause !== "http_error" && <span class="tag bad">{inWords(cause)}</span>}{" "}
        {servedBy && servedBy !== "network" && <span class="tag">{inWords(servedBy)}</span>}{" "}
        {excerpt ? <mark>{oneLine(excerpt)}</mark> : <span class="quiet">{host}</span>}
      </span>
      <span class="type">{request.resourceType}</span>
      <span class="size">{bytes !== undefined && size(bytes)}</span>
      <span class="took">{end && !isPending && between(request, end)}</span>
    </>
  );
}

interface TimelineRowProps {
  row: Row;
  start: number;
  span: Span;
  isPending: boolean;
  excerpt: string | undefined;
}

export function TimelineRow({ row, start, span, isPending, excerpt }: TimelineRowProps): VNode {
  const { event, request } = row;
  const isWarning = event.type === "gap" || (event.type === "console" && event.level === "warn");
  const [label, text] = request ? [] : describe(event);
  return (
    <div class={`row is-${event.type} ${isError(row) ? "bad" : isWarning ? "warning" : ""}`}>
      <span class="at">{((event.time - start) / 1e3).toFixed(3)}</span>
      {request ? (
        <RequestCells request={request} isPending={isPending} excerpt={excerpt} />
      ) : (
        <>
          <span class="label">{label}</span>
          <span class="what">{oneLine(text ?? "")}</span>
        </>
      )}
      <Waterfall row={row} span={span} isPending={isPending} />
    </div>
  );
}

export function TimelineHead({ span }: { span: Span }): VNode {
  return (
    <div class="row head" aria-hidden="true">
      <span class="at">At, s</span>
      <span class="label">Status</span>
      <span class="what">What happened</span>
      <span class="type">Type</span>
      <span class="size">Size</span>
      <span class="took">Time</span>
      <span class="waterfall">
        <span>Waterfall</span>
        <span>{duration(span.to - span.from)}</span>
      </span>
    </div>
  );
}
