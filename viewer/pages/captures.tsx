import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { call } from "../bridge/call.ts";
import { CaptureTags } from "../capture/capture-view.tsx";
import { Asking, Form, useWork } from "../ui/controls.tsx";
import { counted, moment, number, size } from "../ui/format.ts";
import { Empty, Loaded, Problem, useLoad } from "../ui/load.tsx";
import { goTo, linkTo } from "../ui/place.ts";
import { Page, Pager, useListPage } from "./page.tsx";

export function DeleteCapture({ id, what, after }: { id: string; what: string; after: () => void }): VNode {
  return (
    <Asking label="Delete" title="Delete this capture?">
      {(close) => (
        <Form
          submit="Delete it"
          isDanger
          onClose={close}
          does={() => call("delete_capture", { capture: id }).then(after)}
        >
          <p class="line">{what}</p>
          <p>Its events and bodies are removed from the disk. That cannot be undone.</p>
        </Form>
      )}
    </Asking>
  );
}

/** Takes files that are dropped anywhere on the page. Gives whether some are being dragged over it. */
function useDrop(take: (files: File[]) => void): boolean {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(event.type === "dragover");
      if (event.type === "drop") take([...event.dataTransfer.files]);
    };
    const leaving = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const)
      addEventListener(type, onDrag, { signal: leaving.signal });
    return () => leaving.abort();
  }, [take]);
  return isOver;
}

function Import(): VNode {
  const { isBusy, failure, run } = useWork();
  const take = (files: File[]): void =>
    void run(async () => {
      const ids = [];
      for (const body of files) ids.push((await call("import_capture", { file: "" }, { body })).id);
      if (ids.length === 1) goTo(["captures", ...ids]);
    });
  const isOver = useDrop(take);
  return (
    <>
      <label class={isOver ? "drop over" : "drop"}>
        {isBusy ? (
          <span class="loading">Importing…</span>
        ) : (
          <span>
            Drop a HAR file or a report here, or <u>choose one</u>.
          </span>
        )}
        <input
          type="file"
          multiple
          onChange={({ currentTarget: input }) => {
            take([...(input.files ?? [])]);
            input.value = "";
          }}
        />
      </label>
      {failure && <Problem failure={failure} />}
    </>
  );
}

export function CapturesPage(): VNode {
  const page = useListPage();
  const load = useLoad(`${page.offset}`, () => call("list_captures", page), true);
  return (
    <Page title="Captures">
      <Import />
      <Loaded load={load} what="the captures">
        {({ captures, total, unreadable = [] }) => (
          <>
            {total + unreadable.length === 0 && (
              <Empty title="No captures yet">
                <p>
                  Choose Record on one of your <a href={linkTo([])}>tabs</a>, or import a file.
                </p>
              </Empty>
            )}
            <ul class="list">
              {captures.map((info) => (
                <li key={info.id}>
                  <div class="grow">
                    <a class="line" href={linkTo(["captures", info.id])}>
                      {info.url || info.id}
                    </a>
                    <span class="quiet">
                      {[
                        moment(info.startedAt),
                        counted(info.counts.requests, "request"),
                        size(info.bytes),
                        info.owner ?? "Session token",
                      ].join(" · ")}
                    </span>
                  </div>
                  <CaptureTags info={info} />
                  {info.counts.failed > 0 && <span class="tag bad">{number(info.counts.failed)} failed</span>}
                  {info.counts.exceptions > 0 && (
                    <span class="tag bad">{counted(info.counts.exceptions, "exception")}</span>
                  )}
                  <DeleteCapture id={info.id} what={`${moment(info.startedAt)}, ${info.url}`} after={load.again} />
                </li>
              ))}
              {unreadable.map(({ id, reason }) => (
                <li key={id}>
                  <span class="grow">{reason}</span>
                  <span class="tag bad">Unreadable</span>
                  <DeleteCapture id={id} what={id} after={load.again} />
                </li>
              ))}
            </ul>
            <Pager total={total} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
