import { elementAt, hitReaches, isVisible } from "../../dom/hit-test.ts";
import { shadowRootOf } from "../../dom/shadow.ts";
import { tagOf } from "../styles/hidden-by-extension.ts";
import { type Matcher, slotOf } from "../styles/matching.ts";
import { drawnParentOf, traceStyle } from "./trace-style.ts";

interface Edges {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

const overlap = (a: Edges, b: Edges): Edges => ({
  ...{ left: Math.max(a.left, b.left), top: Math.max(a.top, b.top) },
  ...{ right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom) },
});
const areaOf = ({ left, top, right, bottom }: Edges): number => Math.max(0, right - left) * Math.max(0, bottom - top);

/** Whether fixed and absolute boxes are placed in this one, whatever its own position. */
const holdsFixed = ({ transform, translate, filter, perspective, contain }: CSSStyleDeclaration): boolean =>
  [transform, translate, filter, perspective].some((value) => value !== "none") ||
  /paint|layout|strict|content/.test(contain);

export interface Sight {
  visible: boolean;
  reasons: string[];
  cover?: Element | undefined;
}

/** Works out what keeps the user from seeing or using an element. It only reads: it neither scrolls nor points. */
export class Reasons {
  /** The element, and all that it is drawn inside. */
  private readonly chain: Element[] = [];

  constructor(
    private readonly element: Element,
    private readonly matcher: Matcher,
  ) {
    for (let each: Element | null = element; each; each = drawnParentOf(each)) this.chain.push(each);
  }

  all(): Sight {
    const hidden = this.notDrawn() ?? this.drawnAsNothing();
    const sight = hidden ? { visible: false, reasons: [hidden] } : this.inView();
    return { ...sight, reasons: [...sight.reasons, ...this.disabled()] };
  }

  private subject(holder: Element): string {
    if (holder === this.element) return "It";
    return this.chain.includes(holder) ? `Its ancestor ${tagOf(holder)}` : tagOf(holder);
  }

  /** A sentence that names an element, its value of a property, and the rule that gave it. */
  private has(holder: Element, property: string): string {
    const { value, declared, selector, source, inheritedFrom } = traceStyle(holder, property, this.matcher);
    const subject = inheritedFrom ? `Its ancestor ${inheritedFrom}` : this.subject(holder);
    const said = declared && !declared.includes("var(") ? declared : value;
    return `${subject} has ${property}: ${said}, from ${selector ? `${selector} in ` : ""}${source}.`;
  }

  private notDrawn(): string | undefined {
    for (const each of this.chain.toReversed()) {
      const parent = each.parentElement;
      if (parent && shadowRootOf(parent) && !slotOf(each))
        return `${this.subject(each)} is in no slot of ${tagOf(parent)}.`;
      if (parent?.matches("details:not([open])") && each !== parent.querySelector(":scope > summary"))
        return `Its ancestor ${tagOf(parent)} is closed.`;
      const style = getComputedStyle(each);
      if (style.display === "none")
        return each.matches("dialog:not([open]), [popover]:not(:popover-open)")
          ? `${this.subject(each)} is a dialog or popover that is not open.`
          : this.has(each, "display");
      if (each !== this.element && style.contentVisibility === "hidden") return this.has(each, "content-visibility");
    }
    return getComputedStyle(this.element).visibility === "visible" ? undefined : this.has(this.element, "visibility");
  }

  private drawnAsNothing(): string | undefined {
    for (const each of this.chain) {
      const style = getComputedStyle(each);
      if (style.opacity === "0") return this.has(each, "opacity");
      if (/^(inset\((50|100)%\)|circle\(0(px|%)?[ )])/.test(style.clipPath)) return this.has(each, "clip-path");
      const [top = 0, right = 1, bottom = 1, left = 0] = style.clip.match(/-?[\d.]+(?=px)|auto/g)?.map(Number) ?? [];
      if (/absolute|fixed/.test(style.position) && (right <= left || bottom <= top)) return this.has(each, "clip");
      if (/(^| )0( |$)/.test(style.scale)) return this.has(each, "scale");
      const { a, b, c, d } = new DOMMatrix(style.transform);
      if (a * d === b * c) return this.has(each, "transform");
    }
    if (isVisible(this.element)) return undefined;
    const { overflowX, overflowY } = getComputedStyle(this.element);
    const spills = overflowX === "visible" && overflowY === "visible";
    if (spills && areaOf(this.contentBox()) > 0) return undefined;
    if (this.element.getClientRects().length === 0) return "The browser draws no box for it.";
    const { width, height } = this.element.getBoundingClientRect();
    const side = height === 0 ? "height" : "width";
    const isSet = ({ source }: { source: string }): boolean => !source.startsWith("the browser");
    const property = [`max-${side}`, side].find((each) => isSet(traceStyle(this.element, each, this.matcher)));
    return `Its size is ${Math.round(width)}x${Math.round(height)}.${property ? ` ${this.has(this.element, property)}` : ""}`;
  }

  private contentBox(): Edges {
    const range = new Range();
    range.selectNodeContents(this.element);
    return range.getBoundingClientRect();
  }

  /** The ancestors whose overflow can clip it. A positioned box escapes those that it is not placed in. */
  private containers(): Element[] {
    let { position } = getComputedStyle(this.element);
    const isOnTop = (each: Element): boolean => each.matches(":modal, :popover-open");
    const top = this.chain.findIndex(isOnTop);
    return this.chain.slice(1, top < 0 ? undefined : top + 1).filter((each) => {
      const style = getComputedStyle(each);
      const escapes = position === "fixed" || (position === "absolute" && style.position === "static");
      if (style.display === "contents" || (escapes && !holdsFixed(style))) return false;
      position = style.position;
      return style.display !== "inline" && each !== document.body && each !== document.documentElement;
    });
  }

  private inView(): Sight {
    const own = this.element.getBoundingClientRect();
    let box: Edges = areaOf(own) > 0 ? own : this.contentBox();
    const reasons: string[] = [];
    for (const container of this.containers()) {
      const style = getComputedStyle(container);
      const { left, top, right, bottom } = container.getBoundingClientRect();
      for (const [property, edges] of [
        ["overflow-y", { top, bottom }],
        ["overflow-x", { left, right }],
      ] as const) {
        const overflow = style.getPropertyValue(property);
        if (overflow === "visible") continue;
        const whole = { left: box.left, top: box.top, right: box.right, bottom: box.bottom };
        const rest = overlap(whole, { ...whole, ...edges });
        const scrolls = /auto|scroll/.test(overflow) && right > left && bottom > top;
        if (scrolls && areaOf(rest) === 0)
          return {
            visible: true,
            reasons: [`It is scrolled out of ${tagOf(container)}, so what covers it is not known.`],
          };
        if (areaOf(rest) === 0)
          return { visible: false, reasons: [`It is clipped away. ${this.has(container, property)}`] };
        if (!scrolls && areaOf(rest) < areaOf(whole) * 0.95)
          reasons.push(`It is partly clipped. ${this.has(container, property)}`);
        box = rest;
      }
    }
    const seen = overlap(box, { left: 0, top: 0, right: innerWidth, bottom: innerHeight });
    return areaOf(seen) > 0 ? this.covering(seen, reasons) : this.outsideViewport(box, reasons);
  }

  private outsideViewport(box: Edges, reasons: string[]): Sight {
    const isFixed = [this.element, ...this.containers()].some((each) => getComputedStyle(each).position === "fixed");
    const isRtl = getComputedStyle(document.documentElement).direction === "rtl";
    const isBeforePage =
      box.bottom + scrollY <= 0 || (isRtl ? box.left + scrollX >= innerWidth : box.right + scrollX <= 0);
    if (!isFixed && !isBeforePage)
      return { visible: true, reasons: [...reasons, "It is outside the viewport, so what covers it is not known."] };
    const isShifted = (each: Element, property: string): boolean => {
      const value = getComputedStyle(each).getPropertyValue(property);
      return /^trans/.test(property) ? value !== "none" : Number.parseFloat(value) < 0;
    };
    const shifts = this.chain.flatMap((each) =>
      ["transform", "translate", "left", "top", "right", "bottom", "margin-left", "margin-top"]
        .filter(
          (property) =>
            isShifted(each, property) && !traceStyle(each, property, this.matcher).source.startsWith("the browser"),
        )
        .map((property) => this.has(each, property)),
    );
    const place = `It is at ${Math.round(box.left)},${Math.round(box.top)}, where no scrolling reaches it.`;
    return { visible: false, reasons: [place, ...shifts.slice(0, 1)] };
  }

  private covering({ left, top, right, bottom }: Edges, reasons: string[]): Sight {
    // The middle of a link that wraps can lie between its lines.
    const line = [...this.element.getClientRects()]
      .map((each) => overlap(each, { left, top, right, bottom }))
      .find(areaOf);
    const at = line ?? { left, top, right, bottom };
    const hit = elementAt({ x: (at.left + at.right) / 2, y: (at.top + at.bottom) / 2 });
    // What takes no clicks is never hit, so what is hit in its place may as well be under it.
    const takesNoClicks =
      getComputedStyle(this.element).pointerEvents === "none" || this.chain.some((each) => each.hasAttribute("inert"));
    if (!hit || takesNoClicks || hitReaches(hit, this.element)) return { visible: true, reasons };
    if (this.chain.includes(hit)) {
      const part = ["::before", "::after"].find((name) => /absolute|fixed/.test(getComputedStyle(hit, name).position));
      const isSunk = this.chain.find((each) => Number(getComputedStyle(each).zIndex) < 0);
      const why = isSunk ? this.has(isSunk, "z-index") : part && `That has a positioned ${part}.`;
      return why
        ? { visible: true, cover: hit, reasons: [...reasons, `It is covered by its ancestor ${tagOf(hit)}. ${why}`] }
        : { visible: true, reasons };
    }
    let cover = hit;
    for (let each: Element | null = hit; each && !this.chain.includes(each); each = drawnParentOf(each))
      if (getComputedStyle(each).position !== "static") cover = each;
    const { position, zIndex } = getComputedStyle(cover);
    const why = position === "static" ? "" : ` ${this.has(cover, zIndex === "auto" ? "position" : "z-index")}`;
    return { visible: true, cover, reasons: [...reasons, `It is covered by ${tagOf(cover)}.${why}`] };
  }

  private disabled(): string[] {
    const marked = (selector: string, words: string): string | undefined => {
      const holder = this.chain.find((each) => each.matches(selector));
      return holder && `${this.subject(holder)} has ${words}.`;
    };
    const isOff =
      this.chain.some((each) => each.matches(":disabled:not(fieldset)")) || this.element.matches(":disabled");
    const modal = [...document.querySelectorAll("dialog:modal")];
    const isBehindModal =
      modal.length > 0 && !modal.some((each) => this.chain.includes(each) || this.element.contains(each));
    return [
      isOff && marked("[disabled]:disabled", "the disabled attribute"),
      marked('[aria-disabled="true"]', 'aria-disabled="true"'),
      marked("[inert]", "the inert attribute"),
      isBehindModal && `The modal ${tagOf(modal.at(-1) as Element)} makes it inert.`,
      this.element.matches("input[readonly], textarea[readonly]") && "It has the readonly attribute.",
      getComputedStyle(this.element).pointerEvents === "none" && this.has(this.element, "pointer-events"),
    ].filter((reason) => typeof reason === "string");
  }
}
