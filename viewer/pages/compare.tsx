import type { VNode } from "preact";
import { limits } from "../../api/contract/limits.ts";
import type { CaptureInfo } from "../../api/contract/operations/captures.ts";
import { call } from "../bridge/call.ts";
import { counted, inWords, moment, number } from "../ui/format.ts";
import { Caveat, Empty, Loaded, useLoad } from "../ui/load.tsx";
import { linkTo, place, setQuery } from "../ui/place.ts";
import { useStore } from "../ui/store.ts";
import { Page } from "./page.tsx";

function Picker({ side, captures }: { side: "working" | "broken"; captures: CaptureInfo[] }): VNode {
  return (
    <label>
      The {side} run
      <select
        name={side}
        value={place.value.query[side] ?? ""}
        onChange={({ currentTarget }) => setQuery({ [side]: currentTarget.value })}
      >
        <option value="">Choose a capture</option>
        {captures.map(({ id, url, startedAt }) => (
          <option key={id} value={id}>
            {moment(startedAt)} · {url.slice(0, 200) || id}
          </option>
        ))}
      </select>
    </label>
  );
}

function Side({
  look,
  value,
  capture,
  row,
}: {
  look: string;
  value: string | null;
  capture: string;
  row: string | undefined;
}): VNode {
  return (
    <div class={`side ${look}`}>
      {value === null ? <span class="quiet grow">Nothing</span> : <pre class="grow">{value}</pre>}
      {row && <a href={linkTo(["captures", capture], { row })}>Request</a>}
    </div>
  );
}

function Differences({ working, broken }: { working: string; broken: string }): VNode {
  const load = useLoad(`${working} ${broken}`, () =>
    call("compare", { capture: broken, with: working, limit: limits.viewerFindings }),
  );
  return (
    <Loaded load={load} what="the differences">
      {({ differences, total, coverage, complete }) => (
        <>
          {total === 0 && (
            <Empty title={complete ? "Nothing differs" : "No difference was found, but one could have gone unseen"} />
          )}
          {differences.map(
            ({ kind, method, url, operation, path, count, before, after, requestBefore, requestAfter }, index) => (
              <section key={index} class="card difference">
                <p>
                  <span class="tag">{inWords(kind)}</span> {path && <code>{path}</code>} {method} {url} {operation}{" "}
                  {count && <span class="quiet">{number(count)} times</span>}
                </p>
                <div class="sides">
                  <Side look="good" value={before} capture={working} row={requestBefore} />
                  <Side look="bad" value={after} capture={broken} row={requestAfter} />
                </div>
              </section>
            ),
          )}
          <Caveat>
            {total > differences.length && `Not shown: ${counted(total - differences.length, "lesser difference")}.`}
          </Caveat>
          <p class={complete ? "quiet" : "caveat"}>{coverage}</p>
        </>
      )}
    </Loaded>
  );
}

export function ComparePage(): VNode {
  const { working, broken } = useStore(place).query;
  const load = useLoad("captures", () => call("list_captures", { limit: limits.maxListItems }));
  return (
    <Page title="Compare">
      <Loaded load={load} what="the captures">
        {({ captures }) => (
          <div class="sides">
            <Picker side="working" captures={captures} />
            <Picker side="broken" captures={captures} />
          </div>
        )}
      </Loaded>
      {working && broken ? (
        <Differences working={working} broken={broken} />
      ) : (
        <Empty title="Choose two captures">
          <p>Record the page once where it works, and once where it is broken. The likeliest cause comes first.</p>
        </Empty>
      )}
    </Page>
  );
}
