import type { VNode } from "preact";
import { call } from "../bridge/call.ts";
import { inWords, moment, number } from "../ui/format.ts";
import { Caveat, Empty, Loaded, useLoad } from "../ui/load.tsx";
import { Page, Pager, useListPage } from "./page.tsx";

export function ActivityPage(): VNode {
  const page = useListPage();
  const load = useLoad(`${page.offset}`, () => call("list_activity", page), page.offset === 0);
  return (
    <Page title="Activity">
      <Loaded load={load} what="the activity">
        {({ activity, total, dropped, unsaved }) => (
          <>
            <Caveat>{unsaved && `The newest entries are not on disk. ${unsaved}`}</Caveat>
            {total === 0 && <Empty title="Nothing has happened yet" />}
            <ul class="list log">
              {activity.map(({ time, agent, operation, site, detail, outcome, count }, index) => (
                <li key={index}>
                  <span class="quiet">{moment(time)}</span>
                  <span>{agent}</span>
                  <span class="grow">
                    <strong>{inWords(operation)}</strong>{" "}
                    <span class="quiet">
                      {[site, detail, count > 1 && `${number(count)} times`].filter(Boolean).join(" · ")}
                    </span>
                  </span>
                  {outcome !== "ok" && <span class="tag bad">{inWords(outcome)}</span>}
                </li>
              ))}
            </ul>
            <Pager total={total} />
            {dropped && <p class="quiet">Older entries that are no longer kept: {number(dropped)}.</p>}
          </>
        )}
      </Loaded>
    </Page>
  );
}
