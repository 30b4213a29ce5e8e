import type { VNode } from "preact";
import type { PatchInfo } from "../../api/contract/operations/patches.ts";
import { call } from "../bridge/call.ts";
import { Action } from "../ui/controls.tsx";
import { counted, duration, number } from "../ui/format.ts";
import { Empty, Loaded, useLoad } from "../ui/load.tsx";
import { Page } from "./page.tsx";
import { askBrowsers, Unanswered } from "./tabs.tsx";

function effectOf({
  action,
  status,
  redirectUrl,
  delayMs,
  replay,
  times,
  operation,
  contains,
  tab,
}: PatchInfo): string {
  const effects = {
    drop: "Drops it",
    redirect: `Redirects it to ${redirectUrl}`,
    respond: "Answers it",
    edit: "Edits it",
  };
  return [
    replay ? `Answers it from capture ${replay.capture}` : effects[action],
    status && `status ${status}`,
    delayMs && `after ${duration(delayMs)}`,
    operation && `only ${operation}`,
    contains && `only with "${contains}"`,
    times && `at most ${counted(times, "time")}`,
    `tab ${tab}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

export function PatchesPage(): VNode {
  const load = useLoad("patches", () => askBrowsers(() => call("list_patches", {})), true);
  return (
    <Page title="Patches">
      <Loaded load={load} what="the patches">
        {({ answer }) => (
          <>
            <Unanswered of={answer?.unanswered} />
            {!answer?.total && (
              <Empty title={answer ? "No patches" : "No browser is connected"}>
                <p>A patch answers, drops or delays a tab's requests. To make one, open a request in a capture.</p>
              </Empty>
            )}
            <ul class="list">
              {answer?.patches.map((patch) => (
                <li key={patch.id}>
                  <div class="grow">
                    <strong class="line">
                      {patch.method} {patch.match}
                    </strong>
                    <span class="quiet">{effectOf(patch)}</span>
                    <p class="quiet">{patch.limits?.join(" ")}</p>
                  </div>
                  <span class={patch.hits > 0 ? "tag good" : "tag"}>{counted(patch.hits, "hit")}</span>
                  {!!patch.missed && <span class="tag warning">{number(patch.missed)} missed</span>}
                  <Action does={() => call("remove_patch", { id: patch.id }).then(load.again)}>Remove</Action>
                </li>
              ))}
            </ul>
          </>
        )}
      </Loaded>
    </Page>
  );
}
