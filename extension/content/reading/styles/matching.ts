import type Specificity from "@bramus/specificity";
import { shadowRootOf } from "../../dom/shadow.ts";
import { indexRules } from "./rule-index.ts";
import type { Root, Sheets, StyleRule } from "./sheets.ts";

/** A rule that selects an element, or its style attribute, with all that decides its rank. */
export interface Match extends Omit<StyleRule, "selector"> {
  selector: string | undefined;
  /** How deep in shadow trees the rule is, counted from the element's own tree. */
  depth: number;
  specificity: number[];
  order: number;
}

export function matches(element: Element, selector: string): boolean {
  try {
    return element.matches(selector);
  } catch {
    return false;
  }
}

/** The slot that shows an element, which a closed root does not tell the element itself. */
export function slotOf(element: Element): HTMLSlotElement | undefined {
  const slots = element.parentElement && shadowRootOf(element.parentElement)?.querySelectorAll("slot");
  return element.assignedSlot ?? [...(slots ?? [])].find((slot) => slot.assignedElements?.().includes(element));
}

function matchesHost(host: Element, selector: string): boolean {
  const [whole, context, inner] = /^:host(-context)?(?:\((.*)\))?$/.exec(selector) ?? [];
  if (!whole) return false;
  return !inner || matches(host, context ? `:is(${inner}), :is(${inner}) *` : inner);
}

function matchesSlotted(element: Element, slot: Element, selector: string): boolean {
  const [, before = "", inner] = /^(.*)::slotted\((.*)\)$/.exec(selector) ?? [];
  return !!inner && matches(element, inner) && matches(slot, before.replace(/(^|[\s>+~])$/, "$1*"));
}

function matchesPart(element: Element, host: Element, selector: string): boolean {
  const [, before, names, state] = /^(.*)::part\(([^)]*)\)(.*)$/.exec(selector) ?? [];
  return (
    !!names?.split(" ").every((name) => element.part.contains(name)) &&
    matches(host, before || "*") &&
    matches(element, state || "*")
  );
}

export function compareRanks(a: number[], b: number[]): number {
  const index = a.findIndex((value, at) => value !== b[at]);
  return index < 0 ? 0 : (a[index] as number) - (b[index] as number);
}

/** Finds the rules that select an element: in its own tree, and through `:host`, `::slotted` and `::part`. */
export class Matcher {
  private readonly found = new Map<Element, Match[]>();
  private readonly indexes = new Map<Root, (element: Element) => StyleRule[]>();

  private constructor(
    readonly sheets: Sheets,
    private readonly parser: typeof Specificity,
  ) {}

  static async of(sheets: Sheets): Promise<Matcher> {
    return new Matcher(sheets, (await import("@bramus/specificity")).default);
  }

  matchesOf(element: Element): Match[] {
    const known = this.found.get(element);
    if (known) return known;
    const all: Match[] = [];
    const search = (root: Root, depth: number, mark: string, test: (selector: string) => boolean): void => {
      for (const rule of mark ? this.sheets.rulesOf(root) : this.candidates(root, element)) {
        if (!(mark ? rule.selector.includes(mark) : test(rule.selector))) continue;
        const [best] = this.partsOf(rule.selector)
          .filter(({ selector }) => test(selector))
          .sort((a, b) => compareRanks(b.specificity, a.specificity));
        if (best) all.push({ ...rule, ...best, depth, order: all.length });
      }
    };
    const root = element.getRootNode() as Root;
    search(root, 0, "", (selector) => matches(element, selector));
    if (root instanceof ShadowRoot && element.hasAttribute("part"))
      search(root.host.getRootNode() as Root, -1, "::part", (selector) => matchesPart(element, root.host, selector));
    let depth = 1;
    for (let each = slotOf(element); each; each = slotOf(each)) {
      const slot = each;
      search(slot.getRootNode() as Root, depth++, "::slotted", (selector) => matchesSlotted(element, slot, selector));
    }
    const shadow = shadowRootOf(element);
    if (shadow) search(shadow, depth, ":host", (selector) => matchesHost(element, selector));
    const { style } = element as HTMLElement;
    if (style?.length > 0) {
      const place = { atRules: [], layer: [], layerName: "", depth: 0, specificity: [0, 0, 0], order: all.length };
      all.push({ ...place, source: "its style attribute", selector: undefined, style });
    }
    this.found.set(element, all);
    return all;
  }

  private candidates(root: Root, element: Element): StyleRule[] {
    const index = this.indexes.get(root) ?? indexRules(this.sheets.rulesOf(root));
    this.indexes.set(root, index);
    return index(element);
  }

  /** Each selector of a list, as it is written. */
  private partsOf(list: string): { selector: string; specificity: number[] }[] {
    const parts = [""];
    let depth = 0;
    for (const [token] of list.matchAll(/"(?:[^"\\]|\\.)*"|\\.|./gs)) {
      depth += Number(token === "(") - Number(token === ")");
      if (token === "," && depth === 0) parts.push("");
      else parts[parts.length - 1] += token;
    }
    return parts.map((part) => {
      const selector = part.trim();
      try {
        return { selector, specificity: this.parser.calculate(selector)[0]?.toArray() ?? [0, 0, 0] };
      } catch {
        // A selector that only this browser knows still matches, and counts as a class.
        return { selector, specificity: [0, 1, 0] };
      }
    });
  }
}
