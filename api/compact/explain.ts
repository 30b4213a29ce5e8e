import type { explainOperations, StyleExplanation } from "../contract/operations/explain.ts";
import { lines, oneRow, words } from "./words.ts";
import type { Writers } from "./writers.ts";

type Rule = Pick<StyleExplanation, "selector" | "source" | "important">;

/** A losing rule's sheet is named only if it is not the winner's. */
const ruleText = ({ selector, source, important }: Rule, winner?: Rule): string =>
  words(important && "!important", "from", selector, source !== winner?.source && words(selector && "in", source));

function styleText(style: StyleExplanation): string {
  const { property, value, declared, inheritedFrom, check, overridden, moreOverridden } = style;
  return oneRow(
    lines(
      words(
        `${property}: ${value}`,
        declared && `(${declared})`,
        ruleText(style),
        inheritedFrom && `on ${inheritedFrom}`,
        check === "differs" && "[the computed value differs: layout or an unseen style decides]",
      ),
      ...overridden.map((lost) => `not ${lost.value} ${ruleText(lost, style)}: ${lost.why}`),
      moreOverridden && `and ${moreOverridden} more`,
    ),
  );
}

export const explainWriters: Writers<keyof typeof explainOperations> = {
  explain: ({ element, visible, reason, styles, component, unreadSheets }) =>
    lines(
      oneRow(words(`${element} is ${visible ? "visible" : "not visible"}.`, reason)),
      ...styles.map(styleText),
      component &&
        oneRow(
          words(
            `Drawn by ${[component.name, ...(component.within ?? [])].join(" in ")} (${component.framework})`,
            component.source,
          ),
        ),
      unreadSheets && oneRow(`[Sheets not read, whose rules may win: ${unreadSheets.join(" ")}]`),
    ),
};
