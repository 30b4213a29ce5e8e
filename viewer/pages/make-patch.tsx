import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { limits } from "../../api/contract/limits.ts";
import { call } from "../bridge/call.ts";
import type { RequestRow } from "../capture/rows.ts";
import type { CaptureSource } from "../capture/source.ts";
import { textOf } from "../ui/bytes.ts";
import { Asking, Choices, Form } from "../ui/controls.tsx";
import { Caveat, Loaded, useLoad } from "../ui/load.tsx";
import { goTo } from "../ui/place.ts";

interface MakePatchProps {
  row: RequestRow;
  source: CaptureSource;
  /** The tab that it was recorded in. */
  tab: string;
}

function PatchForm({ row, source, tab: recordedIn, close }: MakePatchProps & { close: () => void }): VNode {
  const { request, response, end } = row.request;
  const stored = end?.type === "response_body" ? end.body : undefined;
  const [effect, setEffect] = useState("Answer it");
  const load = useLoad(row.id, async () => {
    const isEditable = stored && !stored.truncated && stored.size <= limits.viewerBodyBytes;
    return {
      tabs: (await call("list_tabs", {})).tabs.filter(({ level }) => level === "control"),
      text: isEditable ? textOf(await source.body(row, "response"), stored.contentType) : undefined,
    };
  });
  const add = async ({
    tab = "",
    match = "",
    status,
    type,
    body,
    delayMs,
  }: Record<string, string | undefined>): Promise<void> => {
    const which = { tab, match, method: request.method };
    const headers = type ? [`Content-Type: ${type}`] : undefined;
    if (effect === "Drop it") await call("add_patch", { ...which, action: "drop" });
    else if (effect === "Delay it") await call("add_patch", { ...which, action: "edit", delayMs: Number(delayMs) });
    else await call("add_patch", { ...which, action: "respond", status: Number(status), headers, body });
    goTo(["patches"]);
  };
  return (
    <Loaded load={load} what="the tabs">
      {({ tabs, text }) => (
        <Form submit="Add the patch" does={add} onClose={close}>
          <Caveat>
            {tabs.length === 0 && "A patch needs a tab that is shared to control. Share one in the popup first."}
          </Caveat>
          <label>
            In this tab
            <select name="tab" required>
              {tabs
                .toSorted((a, b) => Number(b.id === recordedIn) - Number(a.id === recordedIn))
                .map(({ id, title, url }) => (
                  <option key={id} value={id}>
                    {title || url}
                  </option>
                ))}
            </select>
          </label>
          <label>
            For each {request.method} whose URL contains
            <input name="match" required defaultValue={request.url.split(/[?#]/)[0]} />
          </label>
          <Choices label="Effect" choices={["Answer it", "Drop it", "Delay it"]} chosen={effect} choose={setEffect} />
          {effect === "Delay it" && (
            <label>
              By this many milliseconds
              <input name="delayMs" type="number" min={1} required defaultValue="3000" />
            </label>
          )}
          {effect === "Answer it" && (
            <>
              <div class="columns">
                <label>
                  Status
                  <input
                    name="status"
                    type="number"
                    min={200}
                    max={599}
                    required
                    defaultValue={String(response?.status ?? 200)}
                  />
                </label>
                <label>
                  Content type
                  <input name="type" defaultValue={stored?.contentType.replace(/charset=[^;]*/i, "charset=utf-8")} />
                </label>
              </div>
              <label>
                Body
                <textarea name="body" rows={7} spellcheck={false} defaultValue={text} />
              </label>
              <Caveat>
                {stored &&
                  text === undefined &&
                  "The recorded body is not filled in: it is too long, not whole or not text."}
              </Caveat>
              <Caveat>{!!stored?.redacted && "Secrets in the recorded body were redacted."}</Caveat>
            </>
          )}
        </Form>
      )}
    </Loaded>
  );
}

export function MakePatch(props: MakePatchProps): VNode {
  return (
    <Asking label="Make a patch" title="Make a patch">
      {(close) => <PatchForm {...props} close={close} />}
    </Asking>
  );
}
