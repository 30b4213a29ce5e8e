// What a person can see and reach now, where the page's markup says otherwise or nothing.
import { elementAt } from "../dom/hit-test.ts";
import { parentOf, selfAndAncestors } from "../dom/shadow.ts";

export const modal = "dialog:modal, [aria-modal=true]";

type Edges = Pick<DOMRect, "left" | "top" | "right" | "bottom">;

const viewport = (): Edges => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });
const isEmpty = ({ left, top, right, bottom }: Edges): boolean => right <= left || bottom <= top;
const overlap = (a: Edges, b: Edges): Edges => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

/** Whether the pointer would find an element, or only what it is drawn on, somewhere in `box`. */
function isUncovered(element: Element, box: Edges, orBehind = false): boolean {
  const shown = overlap(box, viewport());
  if (isEmpty(shown)) return false;
  return [0.5, 0.1, 0.9].some((share) => {
    const hit = elementAt({
      x: shown.left + (shown.right - shown.left) * share,
      y: shown.top + (shown.bottom - shown.top) * share,
    });
    return selfAndAncestors(hit).includes(element) || (orBehind && hit === parentOf(element) && hit !== document.body);
  });
}

/** The open modal. One with no role is known by lying fixed over the middle of the page, on a backdrop. */
export function frontLayer(): Element | undefined {
  const declared = [...document.querySelectorAll(modal)].findLast((each) =>
    isUncovered(each, each.getBoundingClientRect()),
  );
  if (declared) return declared;
  const layersAt = (x: number, y: number): Element[] => selfAndAncestors(elementAt({ x, y }));
  const isFixed = (element: Element): boolean => getComputedStyle(element).position === "fixed";
  const middle = layersAt(innerWidth / 2, innerHeight / 2);
  const fixed = middle.find(isFixed);
  if (!fixed) return undefined;
  return middle.find((each) => each.matches(modal)) ?? (layersAt(1, innerHeight - 2).some(isFixed) ? fixed : undefined);
}

/** What a person gets of an element that is `aria-hidden`. Pages leave that on much that is plain to see. */
export function sightOf(element: Element, style: CSSStyleDeclaration): "seen" | "covered" | "off-screen" | "unseen" {
  const hasContent = element.textContent.trim() || element.querySelector("a[href], button, input, select, iframe");
  if (!hasContent && !element.matches("a[href], button")) return "unseen";
  const range = new Range();
  range.selectNodeContents(element);
  const own = element.getBoundingClientRect();
  const box = isEmpty(own) && style.overflow === "visible" ? range.getBoundingClientRect() : own;
  if (style.opacity === "0" || box.width < 2 || box.height < 2 || box.right <= 0 || box.left >= innerWidth)
    return "unseen";
  if (isEmpty(overlap(box, viewport()))) return "off-screen";
  return isUncovered(element, box, true) ? "seen" : "covered";
}

/** The outermost descendants that a box which clips its content to nothing does not hold back. */
export function escapingFrom(box: Element): Element[] {
  const found: Element[] = [];
  const search = (parent: Element): void => {
    for (const child of parent.children) {
      const { display, position } = getComputedStyle(child);
      if (display === "none") continue;
      if (/fixed|absolute/.test(position) && isUncovered(child, child.getBoundingClientRect())) found.push(child);
      else search(child);
    }
  };
  search(box);
  return found;
}

/** Gives a test of whether a box that belongs to an element is in the viewport, and in the scrolling boxes around it. */
export function onScreenTest(): (element: Element, box: Edges) => boolean {
  const openings = new Map<Element, Edges>();
  const openingOf = (element: Element | null): Edges => {
    if (!element || element === document.body) return viewport();
    let opening = openings.get(element);
    if (!opening) {
      const { overflow, position, display } = getComputedStyle(element);
      opening = position === "fixed" ? viewport() : openingOf(element.assignedSlot ?? parentOf(element));
      if (overflow !== "visible" && !/^(inline|contents)$/.test(display))
        opening = overlap(opening, element.getBoundingClientRect());
      openings.set(element, opening);
    }
    return opening;
  };
  return (element, box) =>
    !isEmpty(overlap(box, viewport())) && (!isEmpty(overlap(box, openingOf(element))) || isUncovered(element, box));
}
