import type { ComponentChildren, VNode } from "preact";
import { curlCommand } from "../../api/contract/curl.ts";
import type { Event } from "../../api/contract/events.ts";
import { shorten } from "../../api/contract/paging.ts";
import { servedByOf } from "../../api/contract/served-by.ts";
import { textOf, toBase64 } from "../ui/bytes.ts";
import { Choices, Copy, Facts } from "../ui/controls.tsx";
import { between, counted, inWords, moment, number, size } from "../ui/format.ts";
import { Caveat, Loaded, useLoad } from "../ui/load.tsx";
import { place, setQuery } from "../ui/place.ts";
import { useStore } from "../ui/store.ts";
import { Body, Text } from "./body.tsx";
import type { RequestRow, Row } from "./rows.ts";
import type { CaptureSource } from "./source.ts";
import { describe, sizeOf } from "./timeline-row.tsx";

const shownMessages = 200;

interface RequestProps {
  source: CaptureSource;
  row: RequestRow;
}

async function asCurl({ source, row }: RequestProps): Promise<string> {
  const { method, url, body } = row.request.request;
  const { requestHeaders } = await source.headers(row);
  const bytes = body && (await source.body(row, "request"));
  const text = bytes && textOf(bytes, "");
  const requestBody = text ?? (bytes && toBase64(bytes));
  return curlCommand({
    method,
    url,
    requestHeaders,
    requestBody,
    requestBodyEncoding: text === undefined ? "base64" : "utf8",
  });
}

function HeaderList({ title, lines = [] }: { title: string; lines: string[] | undefined }): VNode {
  const split = (line: string): [string, string] => {
    const colon = line.indexOf(":", 1);
    return colon < 0 ? [line, ""] : [line.slice(0, colon), line.slice(colon + 1).trim()];
  };
  return (
    <>
      <h3>{title}</h3>
      {lines.length > 0 ? <Facts of={lines.map(split)} /> : <p class="quiet">None were recorded.</p>}
    </>
  );
}

function Headers({ source, row }: RequestProps): VNode {
  const { request, response, end, cause } = row.request;
  const load = useLoad(`${row.id} ${!!response} ${!!end}`, () => source.headers(row));
  const servedBy = response && servedByOf(response);
  const bytes = sizeOf(row.request);
  return (
    <>
      {row.notes?.map((note) => (
        <Caveat key={note}>{`${inWords(note.cause)}: ${note.cookieName ?? ""} ${note.reason}`}</Caveat>
      ))}
      <Facts
        of={[
          ["URL", request.url],
          ["Request", row.id],
          ["Method", request.method],
          ["Status", response && `${response.status} ${response.statusText ?? ""}`],
          ["Failure", cause && `${inWords(cause)}${end?.type === "loading_failed" ? ` (${end.error})` : ""}`],
          ["Served by", servedBy && inWords(servedBy)],
          ["Protocol", response?.protocol],
          ["Begun by", request.initiator],
          ["Size", bytes !== undefined && size(bytes)],
          ["Started", moment(request.time)],
          ["Waiting", response && between(request, response)],
          ["Receiving", response && end && between(response, end)],
        ]}
      />
      <Loaded load={load} what="the headers">
        {({ requestHeaders, responseHeaders }) => (
          <>
            <HeaderList title="Response headers" lines={responseHeaders} />
            <HeaderList title="Request headers" lines={requestHeaders} />
          </>
        )}
      </Loaded>
    </>
  );
}

function Response({ source, row }: RequestProps): VNode {
  const { end } = row.request;
  if (end?.type === "response_body") return <Body source={source} row={row} part="response" stored={end.body} />;
  const why = !end
    ? "the request had not finished"
    : end.type === "loading_failed"
      ? `it failed with ${end.error}`
      : end.reason;
  return <p class="quiet">There is no body to show: {why}.</p>;
}

function Messages({ row: { messages = [], request } }: RequestProps): VNode {
  return (
    <>
      <div class="actions">
        <span class="quiet grow">
          {messages.length > shownMessages && `The last ${shownMessages} of `}
          {counted(messages.length, "message")}
        </span>
        <button type="button" onClick={() => setQuery({ kind: "Sockets", find: request.request.url, bodies: "" })}>
          Show all in the timeline
        </button>
      </div>
      <Facts
        of={messages
          .slice(-shownMessages)
          .map(describe)
          .map(([label, text]) => [label, shorten(text, 1_000)])}
      />
    </>
  );
}

function RequestDetails({ source, row, actions }: RequestProps & { actions: ComponentChildren }): VNode {
  const { body } = row.request.request;
  const panes = ["Headers", ...(body ? ["Payload"] : []), "Response", ...(row.messages ? ["Messages"] : [])];
  const { pane: wanted } = useStore(place).query;
  const pane = panes.find((name) => name === wanted) ?? "Headers";
  return (
    <>
      <div class="bar">
        <Choices label="Part" choices={panes} chosen={pane} choose={(name) => setQuery({ pane: name })} />
        <Copy label="Copy as curl" text={() => asCurl({ source, row })} />
        {actions}
      </div>
      <div class="pane">
        <Caveat>
          {pane !== "Payload" &&
            body?.truncated &&
            "The request's body was kept only in part, so curl would send less."}
        </Caveat>
        {pane === "Headers" && <Headers source={source} row={row} />}
        {pane === "Payload" && body && <Body source={source} row={row} part="request" stored={body} />}
        {pane === "Response" && <Response source={source} row={row} />}
        {pane === "Messages" && <Messages source={source} row={row} />}
      </div>
    </>
  );
}

function EventDetails({ event }: { event: Event }): VNode {
  const text = "text" in event ? event.text : describe(event)[1];
  const { totalChars, stack } = event as { totalChars?: number; stack?: string };
  const rest = Object.entries(event).filter(
    ([name]) => !/^(seq|type|time|text|totalChars|stack|headers|body)$/.test(name),
  );
  return (
    <div class="pane">
      <Text text={text} />
      <Caveat>{totalChars && `This is the start of ${number(totalChars)} characters.`}</Caveat>
      {stack && <pre>{stack}</pre>}
      <Facts
        of={[
          ["Time", moment(event.time)],
          ...rest.map(([name, value]): [string, string] => [inWords(name), String(value)]),
        ]}
      />
    </div>
  );
}

interface DetailsProps {
  source: CaptureSource;
  row: Row;
  requestActions: ((row: RequestRow) => ComponentChildren) | undefined;
  close: () => void;
}

export function Details({ source, row, requestActions, close }: DetailsProps): VNode {
  const { request } = row;
  return (
    <aside class="details" aria-label="Details">
      <header class="bar">
        <h2 class="grow">
          {request ? `${request.request.method} ${shorten(request.request.url, 400)}` : inWords(row.event.type)}
        </h2>
        <button type="button" class="plain" aria-label="Close the details" onClick={close}>
          ✕
        </button>
      </header>
      {request ? (
        <RequestDetails source={source} row={{ ...row, request }} actions={requestActions?.({ ...row, request })} />
      ) : (
        <EventDetails event={row.event} />
      )}
    </aside>
  );
}
