import { checkValue } from "./check-value.ts";
import { compareRanks, type Match, type Matcher } from "./matching.ts";
import { longhandsOf, namesOf } from "./properties.ts";

export interface Declaration {
  match: Match;
  value: string;
  important: boolean;
}

export interface Cascade {
  winner: Declaration | undefined;
  losers: (Declaration & { why: string })[];
}

/** A shorthand with `var()` in it leaves its longhands empty until the value is computed. */
function shorthandFor(property: string, style: CSSStyleDeclaration): string {
  const names = Array.from(style.cssText.matchAll(/(?:^|; )([a-z-]+): [^;]/g), ([, name]) => name as string);
  const name = names.findLast((each) => longhandsOf(each).includes(property));
  return name ? `${name}: ${style.getPropertyValue(name)}` : "part of a shorthand with var()";
}

function declarationIn(match: Match, names: string[]): Declaration | undefined {
  const { style } = match;
  const isImportant = (name: string): boolean => style.getPropertyPriority(name) === "important";
  const listed = [...style].filter(
    (each) => names.includes(each) || (each === "all" && style.getPropertyValue(names[0] as string)),
  );
  const name = listed.findLast(isImportant) ?? listed.at(-1);
  if (!name) return undefined;
  const value = style.getPropertyValue(name).trim() || (name.startsWith("--") ? "" : shorthandFor(name, style));
  return { match, value, important: isImportant(name) };
}

/** Rules outside a layer come after those inside it. */
function compareLayers(a: number[], b: number[]): number {
  return compareRanks([...a, Number.MAX_SAFE_INTEGER], [...b, Number.MAX_SAFE_INTEGER]);
}

/** The cascade's steps in order. Each gives a positive number if `a` wins, and says why the other lost. */
const steps: [why: string, compare: (a: Declaration, b: Declaration) => number][] = [
  ["not !important", (a, b) => Number(a.important) - Number(b.important)],
  ["in a weaker shadow tree", (a, b) => (a.match.depth - b.match.depth) * (a.important ? 1 : -1)],
  ["the style attribute wins", (a, b) => Number(!a.match.selector) - Number(!b.match.selector)],
  ["in a weaker layer", (a, b) => compareLayers(a.match.layer, b.match.layer) * (a.important ? -1 : 1)],
  ["less specific", (a, b) => compareRanks(a.match.specificity, b.match.specificity)],
  ["not in @scope", (a, b) => Number(isScoped(a)) - Number(isScoped(b))],
  ["earlier", (a, b) => a.match.order - b.match.order],
];

const isScoped = ({ match }: Declaration): boolean => match.atRules.some((rule) => rule.startsWith("@scope"));
const decidingStep = (a: Declaration, b: Declaration) => steps.find(([, compare]) => compare(a, b) !== 0);

/** Which of the page's declarations of one property wins on an element, and why each other one lost. */
export function cascadeOf(element: Element, property: string, matcher: Matcher): Cascade {
  const computed = getComputedStyle(element);
  const names = namesOf(property, computed);
  const declarations = matcher
    .matchesOf(element)
    .flatMap((match) => declarationIn(match, names) ?? [])
    .sort((a, b) => decidingStep(b, a)?.[1](b, a) ?? 0);
  const unmet = ({ match, value }: Declaration): string | undefined => {
    if (match.inactive) return `${match.inactive} does not hold`;
    if (!match.unsure) return undefined;
    // Only the computed value tells whether such a rule is in force.
    const check = checkValue(property, value, computed);
    const rival = (other: Declaration): boolean =>
      !other.match.inactive && other.value !== value && checkValue(property, other.value, computed) === "agrees";
    const isOut = check === "differs" || (check === "unchecked" && declarations.some(rival));
    return isOut ? `${match.unsure} does not hold` : undefined;
  };
  const winner = declarations.find((each) => !unmet(each));
  const losers = declarations.flatMap((each, index) => {
    if (each === winner) return [];
    const outranked = winner && !each.match.inactive && index > declarations.indexOf(winner);
    return { ...each, why: (outranked ? decidingStep(winner, each)?.[0] : unmet(each)) ?? "earlier" };
  });
  return { winner, losers };
}

/** Whether a running or filling animation or transition sets the property, which outranks ordinary rules. */
export function isAnimated(element: Element, property: string): boolean {
  const key = property.startsWith("--") ? property : property.replace(/-(\w)/g, (_, letter) => letter.toUpperCase());
  return element.getAnimations().some(({ effect }) => {
    const isInEffect = typeof effect?.getComputedTiming().progress === "number";
    return isInEffect && (effect as KeyframeEffect).getKeyframes().some((frame) => key in frame);
  });
}
