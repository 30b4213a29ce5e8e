import type { VNode } from "preact";
import type { Diagnosis, Finding } from "../../api/contract/operations/diagnosis.ts";
import { Copy, Facts } from "../ui/controls.tsx";
import { counted, inWords, number } from "../ui/format.ts";
import { Caveat } from "../ui/load.tsx";
import { setQuery } from "../ui/place.ts";

export function SourceLines({ at, code, stack }: Pick<Finding, "at" | "code" | "stack">): VNode {
  return (
    <>
      {at && (
        <figure class="source">
          <figcaption>{at}</figcaption>
          {code && (
            <pre>
              {Array.from(code.matchAll(/^(\d*)(>?) ?(.*)$/gm), ([, line, mark, text]) => (
                <span key={line} class={mark && "marked"}>
                  <span class="gutter">{line}</span>
                  {text}
                </span>
              ))}
            </pre>
          )}
        </figure>
      )}
      {stack && (
        <details>
          <summary>Stack</summary>
          <pre>{stack}</pre>
        </details>
      )}
    </>
  );
}

export function ShowRequest({ id }: { id: string }): VNode {
  return (
    <button type="button" onClick={() => setQuery({ row: id, kind: "", find: "" })}>
      Show the request
    </button>
  );
}

function OneFinding({
  finding,
  isFirst,
  hasTimeline,
}: {
  finding: Finding;
  isFirst: boolean;
  hasTimeline: boolean;
}): VNode {
  const { cause, count, evidence, explanation, next, urls, moreUrls, consequences, request, fix } = finding;
  return (
    <details class="finding" open={isFirst}>
      <summary>
        <span class="tag bad">{inWords(cause)}</span>
        <span class="evidence">{evidence}</span>
        {count > 1 && <span class="quiet">{number(count)} times</span>}
      </summary>
      <div class="columns">
        <div>
          <p>{explanation}</p>
          <p>
            <strong>What to try:</strong> {next}
          </p>
          <Facts
            of={[
              ["Where", urls.length > 0 && [...urls, ...(moreUrls ? ["and more"] : [])].join("\n")],
              ["It caused", consequences?.join("\n")],
              ["Filter rule", finding.rule],
              ["Filter list", finding.list],
              ["Exception", fix],
              ["Not mapped", finding.unmapped],
            ]}
          />
          <div class="actions">
            {request && hasTimeline && <ShowRequest id={request} />}
            {fix && <Copy label="Copy the exception" text={() => fix} />}
          </div>
        </div>
        {(finding.at || finding.stack) && (
          <div>
            <SourceLines {...finding} />
          </div>
        )}
      </div>
    </details>
  );
}

export function Findings({ diagnosis, hasTimeline }: { diagnosis: Diagnosis; hasTimeline: boolean }): VNode {
  const { findings, total, coverage, complete } = diagnosis;
  return (
    <>
      {total === 0 && (
        <p class={complete ? "verdict good" : "verdict"}>
          {complete ? "Nothing was found wrong." : "Nothing was found, but a fault could have gone unseen."}
        </p>
      )}
      {findings.map((finding, index) => (
        <OneFinding key={index} finding={finding} isFirst={index === 0} hasTimeline={hasTimeline} />
      ))}
      <Caveat>{total > findings.length && `Not shown: ${counted(total - findings.length, "lesser finding")}.`}</Caveat>
      <p class={complete ? "quiet" : "caveat"}>{coverage}</p>
    </>
  );
}
