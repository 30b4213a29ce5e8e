import { limits } from "../../../../api/contract/limits.ts";

export type Root = Document | ShadowRoot;

/** What the rules around a style rule make of it. */
interface Setting {
  source: string;
  /** With `&` replaced by the selector that it stands for. */
  selector: string | undefined;
  atRules: string[];
  /** Its layer's place among its siblings, at each depth. */
  layer: number[];
  layerName: string;
  /** The condition that does not hold now. */
  inactive?: string | undefined;
  /** A condition whose outcome a script cannot ask for, such as `@container`. */
  unsure?: string | undefined;
}

export interface StyleRule extends Setting {
  selector: string;
  style: CSSStyleDeclaration;
}

/** Replaces a part of a selector, except in strings and escapes. */
const replacing = (selector: string, part: RegExp, by: string): string =>
  selector.replace(new RegExp(`("(?:[^"\\\\]|\\\\.)*"|\\\\.)|${part.source}`, "g"), (_, kept) => kept ?? by);

function sourceOf({ href, ownerNode }: CSSStyleSheet, index: number, root: Root): string {
  if (href) return href.startsWith("data:") ? "a data: URL" : href;
  const owner = ownerNode as Element | null;
  const place = root instanceof ShadowRoot ? ` of <${root.host.localName}>` : "";
  // Vite's dev server says which file a style element holds.
  const file = owner?.getAttribute?.("data-vite-dev-id");
  return (
    file ?? (owner ? `<style${owner.id ? ` id="${owner.id}">` : `> ${index + 1}`}${place}` : `an adopted sheet${place}`)
  );
}

/** The page's own style rules, in order. It makes no request, and reads each root's sheets once. */
export class Sheets {
  /** Sheets that are closed to scripts, out of reach, or past the limit. */
  readonly unread = new Set<string>();
  /** The addresses of those that were read. */
  readonly read = new Set<string>();
  private readonly byRoot = new Map<Root, StyleRule[]>();

  constructor(
    private readonly outOfReach: string[] = [],
    private readonly wanted: (style: CSSStyleDeclaration) => boolean = () => true,
  ) {}

  rulesOf(root: Root): StyleRule[] {
    const known = this.byRoot.get(root);
    if (known) return known;
    const rules: StyleRule[] = [];
    const layers = new Map<string, number>();
    let seen = 0;

    const inLayer = (outer: Setting, name: string): Setting => {
      let { layer, layerName } = outer;
      for (const part of name ? name.split(".") : [`(${layers.size})`]) {
        layerName += `.${part}`;
        // A layer takes its place only where its conditions hold.
        if (!layers.has(layerName) && !outer.inactive) layers.set(layerName, layers.size);
        layer = [...layer, layers.get(layerName) ?? 0];
      }
      return { ...outer, layer, layerName, atRules: [...outer.atRules, `@layer ${name}`.trim()] };
    };
    const under = (outer: Setting, atRule: string, holds: boolean | undefined): Setting => ({
      ...outer,
      atRules: [...outer.atRules, atRule],
      inactive: outer.inactive ?? (holds === false ? atRule : undefined),
      unsure: outer.unsure ?? (holds === undefined ? atRule : undefined),
    });
    const inMedia = (outer: Setting, { mediaText }: MediaList): Setting =>
      mediaText ? under(outer, `@media ${mediaText}`, matchMedia(mediaText).matches) : outer;

    const readSheet = (sheet: CSSStyleSheet, setting: Setting): void => {
      if (sheet.disabled || /^(chrome|moz)-extension:/.test(sheet.href ?? "")) return;
      let list: CSSRuleList;
      try {
        list = sheet.cssRules;
      } catch {
        return void this.unread.add(setting.source);
      }
      if (this.outOfReach.includes(sheet.href ?? "")) return void this.unread.add(setting.source);
      if (sheet.href) this.read.add(sheet.href);
      // Chromium does not mark an alternate stylesheet as disabled while it is not in use.
      const isAlternate = (sheet.ownerNode as HTMLLinkElement | null)?.relList?.contains("alternate");
      readRules(list, inMedia(isAlternate ? { ...setting, unsure: "its alternate stylesheet" } : setting, sheet.media));
    };
    const readRules = (list: CSSRuleList, outer: Setting): void => {
      for (let index = 0; index < list.length; index++) {
        if (++seen > limits.styleRules)
          return void this.unread.add(`${outer.source} (past ${limits.styleRules} rules)`);
        readRule(list[index] as CSSRule, outer);
      }
    };
    const readRule = (rule: CSSRule, outer: Setting): void => {
      if (rule instanceof CSSStyleRule) {
        const parent = outer.selector;
        const isPlain = !parent || /^[\w.#-]+$/.test(parent);
        const { selectorText } = rule;
        const whole = isPlain && /^&[^&\w]*(\W[^&]*)?$/.test(selectorText) ? parent : `:is(${parent})`;
        const selector = parent ? replacing(selectorText, /&/, whole as string) : selectorText;
        if (this.wanted(rule.style)) rules.push({ ...outer, selector, style: rule.style });
        if (rule.cssRules.length > 0) readRules(rule.cssRules, { ...outer, selector });
      } else if (rule instanceof CSSImportRule) {
        if (!rule.styleSheet) return;
        const layered = rule.layerName === null ? outer : inLayer(outer, rule.layerName);
        readSheet(rule.styleSheet, { ...layered, source: sourceOf(rule.styleSheet, 0, root) });
      } else if (rule instanceof CSSMediaRule) readRules(rule.cssRules, inMedia(outer, rule.media));
      else if (rule instanceof CSSSupportsRule)
        readRules(rule.cssRules, under(outer, `@supports ${rule.conditionText}`, CSS.supports(rule.conditionText)));
      else if (rule instanceof CSSContainerRule)
        readRules(rule.cssRules, under(outer, `@container ${rule.conditionText}`, undefined));
      else if (rule instanceof CSSLayerBlockRule) readRules(rule.cssRules, inLayer(outer, rule.name));
      else if (rule instanceof CSSLayerStatementRule) for (const name of rule.nameList) inLayer(outer, name);
      else if ("start" in rule) readScope(rule as CSSScopeRule, outer);
      else if (outer.selector && "style" in rule) {
        // Declarations that follow a nested rule.
        const style = rule.style as CSSStyleDeclaration;
        if (this.wanted(style)) rules.push({ ...outer, selector: outer.selector, style });
      }
    };
    const readScope = ({ start, end, cssRules }: CSSScopeRule, outer: Setting): void => {
      const scope = `:where(${start ?? "*"})`;
      const first = rules.length;
      const holds = start && !end && !outer.selector ? true : undefined;
      readRules(cssRules, { ...under(outer, `@scope (${start ?? ""})`, holds), selector: undefined });
      for (const rule of rules.slice(first)) {
        const named = replacing(rule.selector, /&|:scope\b/, scope);
        const relative = /^[>+~]/.test(named) ? `${scope} ${named}` : `${scope} :is(${named})`;
        rule.selector = named === rule.selector ? relative : named;
      }
    };

    // Firefox does not let a content script iterate over the adopted sheets, only index them.
    const adopted = Array.from(
      { length: root.adoptedStyleSheets.length },
      (_, index) => root.adoptedStyleSheets[index],
    );
    for (const [index, sheet] of [...root.styleSheets, ...adopted].entries()) {
      if (sheet)
        readSheet(sheet, {
          source: sourceOf(sheet, index, root),
          selector: undefined,
          atRules: [],
          layer: [],
          layerName: "",
        });
      else this.unread.add("an adopted sheet");
    }
    this.byRoot.set(root, rules);
    return rules;
  }
}
