import type { CaptureInfo, captureOperations, RequestRow } from "../contract/operations/captures.ts";
import type { Output } from "../contract/operations.ts";
import { dialogLine } from "./actions.ts";
import { eventLine, redactions, servedByWord, shortUrl } from "./events.ts";
import { listEnd, pageEnd } from "./omissions.ts";
import { counted, lines, oneRow, size, words } from "./words.ts";
import type { Writers } from "./writers.ts";

function captureLine({
  id,
  state,
  stopReason,
  pauseReason,
  tab,
  url,
  counts,
  bytes,
  secrets,
  imported,
}: CaptureInfo): string {
  const reason = imported ? "imported" : (stopReason ?? pauseReason);
  const tally = [counted(counts.events, "event"), counted(counts.requests, "request"), `${counts.failed} failed`];
  if (counts.gaps > 0) tally.push(counted(counts.gaps, "gap"));
  return words(
    id,
    state,
    reason && `(${reason})`,
    secrets && "with secrets",
    tab && `tab ${tab}`,
    shortUrl(url),
    `${tally.join(", ")},`,
    size(bytes),
  );
}

function requestLine(row: RequestRow): string {
  const { id, method, status, type, url, error, cause, pending, servedBy, operation, ms, size: bytes } = row;
  const progress = pending ? "pending" : ms === undefined && "[end not recorded]";
  // Its status says as much of an error that a server or a patch sent.
  const refusal = (status ?? 0) < 400 && cause;
  const outcome = error
    ? `${cause} (${error})`
    : words(ms !== undefined && `${ms}ms`, bytes !== undefined && size(bytes), refusal);
  const state = words(status ?? (error && "failed"), progress);
  return oneRow(words(id, method, state, type, shortUrl(url), operation, outcome, servedByWord(servedBy)));
}

const foundLines = (row: Output<"list_requests">["requests"][number]): string =>
  lines(requestLine(row), row.excerpt && `  ${row.excerptFrom === "request" ? ">" : "<"} ${row.excerpt}`);

const damage = ({ damagedLines }: { damagedLines?: number }) =>
  damagedLines && `[${damagedLines} damaged lines skipped]`;
const blocked = ({ withheld }: { withheld?: number }) => withheld && `[${withheld} of blocked sites left out]`;
const newest = ({ matches, id, url }: { matches?: number; id: string; url: string }) =>
  matches && `[${id} ${shortUrl(url)}, of ${matches} matching requests]`;
const deletion = ({ deleted, bytes }: Output<"delete_capture">) =>
  `Deleted ${counted(deleted.length, "capture")}, ${size(bytes)}.`;

export const captureWriters: Writers<keyof typeof captureOperations> = {
  start_capture: (capture) =>
    lines(
      captureLine(capture),
      capture.reloadError && `[reload: ${capture.reloadError}]`,
      capture.dialog && dialogLine(capture.dialog),
    ),
  import_capture: (capture) => lines(captureLine(capture), ...capture.notes.map((note) => oneRow(`[${note}]`))),
  get_capture: captureLine,
  stop_capture: captureLine,
  list_captures: ({ captures, total, closed, unreadable = [] }, input) =>
    lines(
      ...captures.map(captureLine),
      ...unreadable.map(({ id, reason }) => `${id} unreadable: ${reason}`),
      listEnd(captures.length, total, input, "capture"),
      closed && `[${closed} more closed: the browser is off, away or unpaired, or the site is blocked]`,
    ),
  delete_capture: deletion,
  prune_captures: (output) => words(deletion(output), output.left > 0 && `${output.left} left.`, output.hint),
  list_events: (output, input) =>
    lines(
      ...output.events.toSorted((a, b) => a.seq - b.seq).map((event) => eventLine(event as never)),
      listEnd(output.events.length, output.total, input, "event"),
      damage(output),
      blocked(output),
    ),
  list_requests: (output, input) =>
    lines(
      ...output.requests.map(foundLines),
      listEnd(output.requests.length, output.total, input, "request"),
      output.unsearched && `[bodies not searched in full: ${output.unsearched} (not kept, cut or not text)]`,
      damage(output),
      blocked(output),
    ),
  get_request: (request) =>
    lines(
      requestLine(request),
      request.url !== shortUrl(request.url) && request.url,
      request.initiator && oneRow(`from ${shortUrl(request.initiator)}`),
      ...(request.notes ?? []).map(({ cause, cookieName, reason }) =>
        oneRow(`[${words(cause, cookieName)}: ${reason}]`),
      ),
      ...request.requestHeaders.map((header) => `> ${header}`),
      request.requestBody &&
        oneRow(`> ${request.requestBodyEncoding === "base64" ? "[base64] " : ""}${request.requestBody}`),
      request.requestBodyTruncated && `[request body: ${request.requestBodyTruncated}]`,
      redactions(request.requestBodyRedacted, "request body: "),
      ...(request.responseHeaders ?? []).map((header) => `< ${header}`),
      redactions(request.responseBody?.redacted, "response body: "),
      request.bodyUnavailable && `[no response body: ${request.bodyUnavailable}]`,
      newest(request),
    ),
  get_body: (output) =>
    lines(
      output.body || "[empty body]",
      output.encoding === "base64" && `[${output.mimeType || "bytes"}, in base64]`,
      pageEnd(output),
      output.incomplete && `[incomplete: ${output.incomplete}]`,
      redactions(output.redacted),
      newest(output),
    ),
};
