import { parentOf } from "./shadow.ts";

const [hiddenPixels, surfaceWidth, surfaceHeight, surfaceDepth] = [4, 20, 10, 4];

/** A field that only takes the keys, while the page draws its text elsewhere, as code editors and custom selects do. */
export function isStandIn(element: Element): boolean {
  if (!element.matches("textarea, input[role=combobox], [role=textbox]:not(input, [contenteditable])")) return false;
  if (!element.checkVisibility({ visibilityProperty: true })) return false;
  const { width, height } = element.getBoundingClientRect();
  const { opacity, zIndex } = getComputedStyle(element);
  return Math.min(width, height) <= hiddenPixels || opacity === "0" || Number(zIndex) < 0;
}

/** The box that the page draws for a stand-in, which is what a user points at. */
export function surfaceOf(element: Element): Element | undefined {
  if (!isStandIn(element)) return undefined;
  let above = parentOf(element);
  for (let up = 0; above && up < surfaceDepth && !above.matches("form, body"); up++, above = parentOf(above)) {
    const { width, height } = above.getBoundingClientRect();
    if (width >= surfaceWidth && height >= surfaceHeight) return above;
  }
  return undefined;
}
