// Only a real pointer makes `:hover` match. So the page's rules are widened to match an attribute too, in place, which
// keeps their order and specificity, and the attribute follows the synthetic pointer.
import { selfAndAncestors, shadowRootOf } from "../../dom/shadow.ts";
import { type Root, Sheets } from "../../reading/styles/sheets.ts";

const mark = "data-pillion-hover";
const widened = `:is(:hover, [${mark}])`;
// Strings, escapes and the states of pseudo-elements are matched too, so that they are left as they are.
const keptOrHover = /("(?:[^"\\]|\\.)*"|\\.|::[\w-]+(?:\([^)]*\))?(?::[\w-]+)*)|:hover(?![\w-])/g;

const originals = new Map<CSSStyleRule, string>();
let marked: Element[] = [];

/** Moves the styles with the pointer, if `startHoverStyles` has found any. */
export function moveHoverStyles(to: Element | undefined): void {
  // An editor would save the attribute as part of its document.
  const now = originals.size > 0 ? selfAndAncestors(to).filter((each) => !(each as HTMLElement).isContentEditable) : [];
  for (const each of marked) if (!now.includes(each)) each.removeAttribute(mark);
  for (const each of now) each.toggleAttribute(mark, true);
  marked = now;
}

/** Applies the page's `:hover` rules for a pointer on `element`. Gives the style sheets that could not be read. */
export function startHoverStyles(element: Element | undefined): string[] {
  const sheets = new Sheets([], ({ parentRule }) => !!(parentRule as CSSStyleRule).selectorText?.includes(":hover"));
  const roots = selfAndAncestors(element).flatMap((each) => [
    each.getRootNode() as Root,
    shadowRootOf(each) ?? document,
  ]);
  for (const { style } of [...new Set(roots)].flatMap((root) => sheets.rulesOf(root))) {
    const rule = style.parentRule as CSSStyleRule;
    if (rule.selectorText.includes(mark)) continue;
    originals.set(rule, rule.selectorText);
    rule.selectorText = rule.selectorText.replace(keptOrHover, (_, kept) => kept ?? widened);
  }
  moveHoverStyles(element);
  return [...sheets.unread];
}

export function endHoverStyles(): void {
  for (const [rule, selectorText] of originals) rule.selectorText = selectorText;
  originals.clear();
  moveHoverStyles(undefined);
}
