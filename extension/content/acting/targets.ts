import type { Target } from "../../../api/contract/target.ts";
import { frameElements } from "../dom/child-frames.ts";
import { Names, squeeze } from "../dom/names.ts";
import { elementOf } from "../dom/refs.ts";
import { allRoots, isOurs, parentOf, queryAll, shadowRootOf } from "../dom/shadow.ts";
import type { ContentCalls, Point, Turn } from "../protocol.ts";
import { describe } from "../reading/snapshot.ts";
import { isControl, type TreeNode, treeOf } from "../reading/tree.ts";

const listed = 8;

export function isVisible(element: Element): boolean {
  if (!element.checkVisibility({ visibilityProperty: true }))
    return getComputedStyle(element).display === "contents" && [...element.children].some(isVisible);
  return [...element.getClientRects()].some(({ width, height }) => width > 0 && height > 0);
}

/** What the user would point at to use an element: itself or, for a field that the page draws otherwise, its label. */
export function handleOf(element: Element): Element {
  if (!(element instanceof HTMLInputElement) || !/checkbox|radio|file/.test(element.type)) return element;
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
  return hit;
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

function flatten(nodes: TreeNode[], all: TreeNode[] = []): TreeNode[] {
  for (const node of nodes) {
    all.push(node);
    flatten(node.children, all);
  }
  return all;
}

export interface Matches {
  elements: Element[];
  /** Lower is better: a visible control, then anything visible, then something hidden. */
  rank: number;
  /** Controls whose name has the wanted one in it. */
  near: Element[];
  hasFrames: boolean;
}

export function matchesOf({ ref, selector, name, role }: Target, turn: Turn): Matches {
  const known = ref ? elementOf(ref, turn) : undefined;
  if (known) return { elements: [known], rank: 0, near: [], hasFrames: false };
  const roots = allRoots();
  const hasFrames = frameElements(roots).length > 0;
  if (name === undefined) {
    const all = selector === undefined ? [] : queryAll(selector, roots);
    const visible = all.filter((element) => isVisible(handleOf(element)));
    return { elements: visible.length > 0 ? visible : all, rank: visible.length > 0 ? 0 : 2, near: [], hasFrames };
  }
  const wanted = squeeze(name).toLowerCase();
  const nodes = flatten(treeOf(document.documentElement));
  const named = nodes.filter(
    (node) => node.name.toLowerCase() === wanted && (!role || node.role === role.toLowerCase()),
  );
  const controls = named.filter(isControl);
  const near =
    named.length > 0 ? [] : nodes.filter((node) => isControl(node) && node.name.toLowerCase().includes(wanted));
  const elementsOf = (some: TreeNode[]): Element[] => [...new Set(some.map(({ element }) => element))];
  return {
    elements: elementsOf(controls.length > 0 ? controls : named),
    rank: controls.length > 0 ? 0 : 1,
    near: elementsOf(near),
    hasFrames,
  };
}

export async function summarize(
  { elements, rank, near, hasFrames }: Matches,
  turn: Turn,
): Promise<ContentCalls["find"][1]> {
  const shown = await describe((elements.length > 0 ? elements : near).slice(0, listed), turn);
  return {
    count: elements.length,
    rank,
    shown,
    hasFrames,
    visible: elements.some((element) => isVisible(handleOf(element))),
  };
}
