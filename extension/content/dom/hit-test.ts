import type { Point } from "../protocol.ts";
import { areaAt, imageOf } from "./image-maps.ts";
import { Names } from "./names.ts";
import { isOurs, parentOf, selfAndAncestors, shadowRootOf } from "./shadow.ts";
import { surfaceOf } from "./stand-in.ts";

export function isVisible(element: Element): boolean {
  if (!element.checkVisibility({ visibilityProperty: true }))
    return getComputedStyle(element).display === "contents" && [...element.children].some(isVisible);
  return [...element.getClientRects()].some(({ width, height }) => width > 0 && height > 0);
}

/** What the user would point at to use an element: itself or, for a field that the page draws otherwise, its label or box. */
export function handleOf(element: Element): Element {
  if (element instanceof HTMLAreaElement) return imageOf(element) ?? element;
  if (!(element instanceof HTMLInputElement) || !/checkbox|radio|file/.test(element.type))
    return surfaceOf(element) ?? element;
  const { width, height } = element.getBoundingClientRect();
  return (
    (isVisible(element) && width > 1 && height > 1 && element) ||
    (new Names().labelsOf(element).find(isVisible) ?? element)
  );
}

export function elementAt({ x, y }: Point): Element | undefined {
  let hit = document.elementsFromPoint(x, y).find((element) => !isOurs(element));
  for (let inner = hit; inner; ) {
    const next: Element | null | undefined = shadowRootOf(inner)?.elementFromPoint(x, y);
    inner = next && next !== hit ? next : undefined;
    hit = inner ?? hit;
  }
  return (hit && areaAt(hit, { x, y })) ?? hit;
}

export function focusedElement(): Element {
  let focused = document.activeElement ?? document.documentElement;
  for (let inner: Element | null | undefined = focused; inner; inner = shadowRootOf(inner)?.activeElement)
    focused = inner;
  return focused;
}

export function isWithin(element: Element | undefined, ancestor: Element): boolean {
  for (let each: Element | null = element ?? null; each; each = each.assignedSlot ?? parentOf(each)) {
    // What a closed root's slot shows does not say which slot it is in.
    if (
      each === ancestor ||
      [...ancestor.querySelectorAll("slot")].some((slot) => slot.assignedElements().includes(each as Element))
    )
      return true;
  }
  return false;
}

/** Whether a click on `hit` goes to `element`, directly or by way of its label. */
export function hitReaches(hit: Element | undefined, element: Element): boolean {
  if (isWithin(hit, element)) return true;
  const surface = surfaceOf(element);
  const path = surface ? selfAndAncestors(hit) : [];
  // A button in the box, such as the one that removes a chip, does something else.
  if (surface && path.includes(surface))
    return !path.slice(0, path.indexOf(surface)).some((each) => each.matches("a[href], button, input, [role=button]"));
  return (
    element.matches("input, textarea, select") &&
    !hit?.closest("a[href]") &&
    new Names().labelsOf(element).some((label) => isWithin(hit, label))
  );
}
