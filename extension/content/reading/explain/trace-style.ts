import { limits } from "../../../../api/contract/limits.ts";
import type { StyleExplanation } from "../../../../api/contract/operations/explain.ts";
import { shortenShown } from "../../dom/secret-fields.ts";
import { parentOf } from "../../dom/shadow.ts";
import { cascadeOf, type Declaration, isAnimated } from "../styles/cascade.ts";
import { checkValue } from "../styles/check-value.ts";
import { isHiddenByDefault, isHiddenFromOutside, tagOf } from "../styles/hidden-by-extension.ts";
import { type Matcher, slotOf } from "../styles/matching.ts";
import { isInherited } from "../styles/properties.ts";

const shown = (text: string): string => shortenShown(text, 300);

export const drawnParentOf = (element: Element): Element | null => slotOf(element) ?? parentOf(element);

function ruleOf({ match, important }: Declaration): Pick<StyleExplanation, "selector" | "source" | "important"> {
  const selector = match.selector && shown([...match.atRules, match.selector].join(" "));
  return { selector, source: match.source, important: important || undefined };
}

/** Where one property's value comes from. */
export function traceStyle(element: Element, property: string, matcher: Matcher): StyleExplanation {
  const valueOn = (each: Element): string => getComputedStyle(each).getPropertyValue(property);
  const value = valueOn(element);
  const lost: StyleExplanation["overridden"] = [];
  const answer = (
    holder: Element,
    origin: Pick<StyleExplanation, "source"> & Partial<StyleExplanation>,
  ): StyleExplanation => ({
    property,
    value: shown(value),
    ...origin,
    inheritedFrom: holder === element ? undefined : tagOf(holder),
    overridden: lost.slice(0, limits.overriddenRules),
    moreOverridden: Math.max(0, lost.length - limits.overriddenRules) || undefined,
  });
  const lose = (declaration: Declaration, why: string): void =>
    void lost.push({ value: shown(declaration.value), ...ruleOf(declaration), why });

  for (let holder = element; ; ) {
    const { winner, losers } = cascadeOf(holder, property, matcher);
    const orUnread = matcher.sheets.unread.size > 0 ? ", or a sheet that could not be read" : "";
    const isOutside = property === "display" && value === "none" && isHiddenFromOutside(holder, matcher);
    const isMoving = !winner?.important && isAnimated(holder, property);
    const outsider = isMoving ? "an animation" : isOutside ? `an extension's styles${orUnread}` : undefined;
    if (outsider && winner) lose(winner, `outranked by ${outsider}`);
    for (const loser of losers) lose(loser, loser.why);
    if (outsider) return answer(holder, { source: outsider });

    const parent = drawnParentOf(holder);
    const inherits = winner?.value === "inherit" || (isInherited(property) && (!winner || winner.value === "unset"));
    if (inherits && parent && valueOn(parent) === value) {
      holder = parent;
    } else if (winner) {
      const check = checkValue(property, winner.value, getComputedStyle(holder));
      return answer(holder, {
        ...ruleOf(winner),
        declared: winner.value === value ? undefined : shown(winner.value),
        check,
      });
    } else {
      const byAttribute = property === "display" && isHiddenByDefault(holder) && holder.hasAttribute("hidden");
      const source = byAttribute ? "its hidden attribute" : `the browser's defaults${orUnread}`;
      return answer(parent ? holder : element, { source });
    }
  }
}
