import type { ComponentChildren, VNode } from "preact";
import type { Profile } from "../../api/contract/operations/profile.ts";
import { Facts } from "../ui/controls.tsx";
import { counted, duration, inWords, size } from "../ui/format.ts";
import { Caveat } from "../ui/load.tsx";
import { ShowRequest, SourceLines } from "./findings.tsx";

/** With the bounds of "good" and of "poor" that Core Web Vitals sets. */
const figures = [
  ["ttfb", "First byte", 800, 1_800],
  ["fcp", "First paint", 1_800, 3_000],
  ["lcp", "Largest paint", 2_500, 4_000],
  ["cls", "Layout shift", 0.1, 0.25],
  ["inp", "Slowest input", 200, 500],
] as const;

const ratings = [
  ["good", "Good"],
  ["warning", "Needs work"],
  ["bad", "Poor"],
] as const;

export function Vitals({ profile, children }: { profile: Profile; children: ComponentChildren }): VNode {
  const { vitals, absent, culprits, findings, total, notes } = profile;
  return (
    <details class="section" open>
      <summary>
        <h2>Speed</h2>
        <span class="quiet">{counted(total, "finding")}</span>
      </summary>
      <ul class="vitals">
        {figures.map(([name, title, good, poor]) => {
          const value = vitals[name];
          const [look, rating] = value === undefined ? [] : ratings[value <= good ? 0 : value <= poor ? 1 : 2];
          const culprit = name in culprits ? culprits[name as keyof typeof culprits] : undefined;
          return (
            <li key={name}>
              <span class="quiet">
                {title} ({name.toUpperCase()})
              </span>
              <strong>
                {value === undefined ? "Not measured" : name === "cls" ? value.toFixed(3) : duration(value)}
              </strong>
              {rating && <span class={`tag ${look}`}>{rating}</span>}
              <span class="quiet">{absent[name] ?? culprit?.element ?? culprit?.url}</span>
            </li>
          );
        })}
      </ul>
      {findings.map((finding, index) => (
        <details key={index} class="finding">
          <summary>
            <span class="tag warning">{inWords(finding.cause)}</span>
            <span class="evidence">{finding.evidence}</span>
            <span class="quiet">
              {finding.ms ? duration(finding.ms) : finding.bytes ? size(finding.bytes) : finding.score}
            </span>
          </summary>
          <Facts
            of={[
              ["Where", finding.url],
              ["Element", finding.element],
              ["Not mapped", finding.unmapped],
            ]}
          />
          <SourceLines {...finding} />
          {finding.request && <ShowRequest id={finding.request} />}
        </details>
      ))}
      <Caveat>
        {[
          total > findings.length && `Not shown: ${counted(total - findings.length, "lesser finding")}.`,
          absent.longTasks,
          absent.trace,
          ...notes,
        ]
          .filter(Boolean)
          .join(" ")}
      </Caveat>
      {children}
    </details>
  );
}
