import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { limits } from "../../api/contract/limits.ts";
import type { CaptureInfo } from "../../api/contract/operations/captures.ts";
import { call, download } from "../bridge/call.ts";
import { storedCapture } from "../bridge/stored-capture.ts";
import { CaptureView } from "../capture/capture-view.tsx";
import { Vitals } from "../capture/vitals.tsx";
import { Action, Asking, Form } from "../ui/controls.tsx";
import { Loaded, Problem, useLoad } from "../ui/load.tsx";
import { goTo, linkTo } from "../ui/place.ts";
import { DeleteCapture } from "./captures.tsx";
import { MakePatch } from "./make-patch.tsx";
import { useTitle } from "./page.tsx";

function SaveReport({ info: { id: capture, imported } }: { info: CaptureInfo }): VNode {
  return (
    <Asking label="Save a report" title="Save a report" class="primary">
      {(close) => (
        <Form
          submit="Save"
          onClose={close}
          does={({ note, screenshot }) =>
            download(`bug-${capture}.html`, "get_report", {
              capture,
              note: note || undefined,
              screenshot: !!screenshot,
            })
          }
        >
          <p>
            This makes one file that opens in any browser. Secrets are redacted, but what the page showed and sent is in
            it.
          </p>
          <label>
            What went wrong?
            <textarea name="note" rows={4} />
          </label>
          {!imported && (
            <label class="inline">
              <input type="checkbox" name="screenshot" />
              Add a screenshot of the tab as it is now. It is not redacted.
            </label>
          )}
        </Form>
      )}
    </Asking>
  );
}

function Speed({ capture }: { capture: string }): VNode | null {
  const { value, failure, again } = useLoad(capture, () => call("get_profile", { capture }));
  if (failure && failure.code !== "not_found") return <Problem failure={failure} again={again} />;
  if (!value) return null;
  return (
    <Vitals profile={value}>
      {!value.absent.trace && (
        <Action does={() => download(`${capture}.trace.json`, "get_trace", { capture })}>Save the trace</Action>
      )}
    </Vitals>
  );
}

function StoredCapture({ info, changed }: { info: CaptureInfo; changed: () => void }): VNode {
  const { id: capture, state, counts } = info;
  const source = useMemo(() => storedCapture(capture), [capture]);
  // The page fetches source maps, so that is asked of it only once, when the user's recording ends.
  const [wasLive] = useState(state !== "stopped");
  const sourceMaps = wasLive && state === "stopped";
  const diagnosis = useLoad(capture, () =>
    call("diagnose_capture", { capture, sourceMaps, limit: limits.viewerFindings }),
  );
  // A diagnosis reads the whole capture and looks at its page, so it is made anew only when it may differ.
  useEffect(() => diagnosis.again, [state, counts.failed, counts.exceptions, counts.gaps]);
  useTitle(info.url || capture);
  const actions =
    state === "stopped" ? (
      <>
        <DeleteCapture id={capture} what={info.url} after={() => goTo(["captures"])} />
        <a class="button" href={linkTo(["compare"], { broken: capture })}>
          Compare
        </a>
        <Action does={() => download(`${capture}.har`, "get_har", { capture })}>Save a HAR</Action>
        <SaveReport info={info} />
      </>
    ) : (
      <Action class="danger" does={() => call("stop_capture", { capture }).then(changed)}>
        Stop recording
      </Action>
    );
  return (
    <CaptureView
      info={info}
      source={source}
      diagnosis={diagnosis}
      actions={actions}
      requestActions={(row) => <MakePatch row={row} source={source} tab={info.tab} />}
    >
      {state === "stopped" && !info.imported && <Speed capture={capture} />}
    </CaptureView>
  );
}

export function CapturePage({ capture }: { capture: string }): VNode {
  const [isLive, setLive] = useState(false);
  const load = useLoad(capture, () => call("get_capture", { capture }), isLive);
  const isRunning = !!load.value && load.value.state !== "stopped" && load.failure?.code !== "not_found";
  useEffect(() => setLive(isRunning), [isRunning]);
  return (
    <Loaded load={load} what="the capture">
      {(info) => <StoredCapture key={info.id} info={info} changed={load.again} />}
    </Loaded>
  );
}
