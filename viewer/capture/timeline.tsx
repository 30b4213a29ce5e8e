import type { ComponentChildren, VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { waits } from "../../api/contract/limits.ts";
import type { CaptureInfo } from "../../api/contract/operations/captures.ts";
import { Choices } from "../ui/controls.tsx";
import { counted, number } from "../ui/format.ts";
import { Caveat, Empty, Loading, Problem, useLoad } from "../ui/load.tsx";
import { LongList } from "../ui/long-list.tsx";
import { place, setQuery } from "../ui/place.ts";
import { useStore } from "../ui/store.ts";
import { Details } from "./details.tsx";
import { filterRows, kinds, type RequestRow, type Row, spanOf } from "./rows.ts";
import type { CaptureSource } from "./source.ts";
import { TimelineHead, TimelineRow } from "./timeline-row.tsx";
import { useRows } from "./use-rows.ts";

export interface TimelineProps {
  info: CaptureInfo;
  source: CaptureSource;
  requestActions?: (row: RequestRow) => ComponentChildren;
}

/** The text, once the user has paused in typing it. */
function useSettled(text: string): string {
  const [settled, settle] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => settle(text), waits.viewerTypingMs);
    return () => clearTimeout(timer);
  }, [text]);
  return text && settled;
}

export function Timeline({ info, source, requestActions }: TimelineProps): VNode {
  const { kind: wantedKind = "", find = "", bodies, row: rowId } = useStore(place).query;
  const kind = Object.hasOwn(kinds, wantedKind) ? wantedKind : "All";
  const { rows, events, damaged, isWhole, failure, again } = useRows(source);
  const isLive = info.state !== "stopped";
  const isLoading = !isWhole && !failure && events < info.counts.events && !(isLive && events > 0);

  const sought = useSettled(bodies ? find : "");
  const search = useLoad(
    `${sought} ${info.state}`,
    async () => (sought ? source.search(sought) : null),
    isLive && !!sought,
  );
  const isSearching = !!bodies && !!find && !search.value;
  const { found, total = 0, unsearched } = search.value ?? {};
  const shown = useMemo(
    () => (isSearching ? [] : filterRows(rows.all, { kind, text: find, found })),
    [rows, events, kind, find, found, isSearching],
  );
  const span = useMemo(() => spanOf(shown), [shown]);
  const selected = useMemo(() => (rowId ? shown.findIndex(({ id }) => id === rowId) : -1), [shown, rowId]);
  const detailed = useMemo(() => (rowId ? rows.all.find(({ id }) => id === rowId) : undefined), [rows, events, rowId]);

  const panel = useRef<HTMLElement>(null);
  const focus = (selector: string): void => panel.current?.querySelector<HTMLElement>(selector)?.focus();
  const close = (): void => {
    setQuery({ row: "" });
    focus(".long-list");
  };
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const target = event.target as Element;
      if (target.closest("dialog, input[type=search]")) return;
      if (event.key === "Escape") close();
      if (event.key !== "/") return;
      event.preventDefault();
      focus("input");
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  const drawRow = (index: number): VNode => {
    const row = shown[index] as Row;
    const isPending = !!row.request && rows.isPending(row.request);
    return (
      <TimelineRow
        row={row}
        start={Date.parse(info.startedAt)}
        span={span}
        isPending={isPending}
        excerpt={found?.get(row.id)}
      />
    );
  };

  return (
    <section ref={panel} class="timeline" aria-label="Timeline">
      <div class="bar">
        <input
          type="search"
          aria-label="Filter"
          placeholder={bodies ? "Text in a body" : "Filter by URL, status or text"}
          value={find}
          onInput={({ currentTarget }) => setQuery({ find: currentTarget.value })}
        />
        <label class="inline">
          <input type="checkbox" checked={!!bodies} onChange={() => setQuery({ bodies: bodies ? "" : "1" })} />
          In bodies
        </label>
        <Choices
          label="Kind"
          choices={Object.keys(kinds)}
          chosen={kind}
          choose={(name) => setQuery({ kind: name === "All" ? "" : name })}
        />
        <span class="quiet tally" role="status">
          {shown.length < rows.all.length && `${number(shown.length)} of `}
          {counted(rows.all.length, "row")}
          {isLoading && ", loading…"}
        </span>
      </div>
      {failure && <Problem failure={failure} again={again} />}
      {search.failure && <Problem failure={search.failure} again={search.again} />}
      <Caveat>{damaged > 0 && `${counted(damaged, "line")} of the capture could not be read.`}</Caveat>
      <Caveat>
        {found && total > found.size && `These are the first ${number(found.size)} of ${number(total)} matches.`}
      </Caveat>
      <Caveat>
        {unsearched && `Not searched, being not kept, not whole or not text: ${number(unsearched)} of the bodies.`}
      </Caveat>
      <div class="split">
        <div class="rows">
          <TimelineHead span={span} />
          {shown.length > 0 ? (
            <LongList
              label="Steps, requests and console lines"
              count={shown.length}
              selected={selected}
              select={(index) => setQuery({ row: shown[index]?.id })}
              follows={isLive}
              row={drawRow}
            />
          ) : failure || search.failure ? null : isLoading || isSearching ? (
            <Loading what={isSearching ? "the matches" : "the timeline"} />
          ) : rows.all.length > 0 ? (
            <Empty title="Nothing matches the filter" />
          ) : (
            <Empty title={isLive ? "Nothing has happened yet" : "Nothing was recorded"}>
              {isLive && <p>Go to the tab and make the bug happen. It appears here as you do.</p>}
            </Empty>
          )}
        </div>
        {detailed && <Details source={source} row={detailed} requestActions={requestActions} close={close} />}
      </div>
    </section>
  );
}
