import { PillionError } from "../../../../api/contract/errors.ts";
import { shorten } from "../../../../api/contract/paging.ts";

/** The properties that a shorthand sets. Any other property gives itself, and an unknown one nothing. */
export function longhandsOf(property: string): string[] {
  const { style } = document.createElementNS("http://www.w3.org/1999/xhtml", "p") as HTMLElement;
  style.setProperty(property, "inherit");
  return [...style];
}

/** The longhands of what a caller typed, which may be in camel case or have commas between. */
export function propertiesAskedFor(typed: string[]): string[] {
  const names = typed.flatMap((text) => text.split(/[\s,]+/)).filter(Boolean);
  const all = names.flatMap((name) => {
    const longhands = [name, name.replace(/[A-Z]/g, "-$&")].map(longhandsOf).find(({ length }) => length > 0);
    if (longhands && name !== "all") return longhands;
    throw new PillionError(
      "invalid_request",
      `"${shorten(name, 100)}" is not a CSS property that this browser can trace.`,
      "Give a name such as color, margin-top or --gap.",
    );
  });
  return [...new Set(all)];
}

/** The property, and its twin that goes by the direction of writing, as `margin-inline-start` does for `margin-left`. */
export function namesOf(property: string, { writingMode, direction }: CSSStyleDeclaration): string[] {
  const ordered = (sides: string[], forwards: boolean): string[] => (forwards ? sides : sides.toReversed());
  const isHorizontal = writingMode.startsWith("horizontal");
  const inline = ordered(isHorizontal ? ["left", "right"] : ["top", "bottom"], direction !== "rtl");
  const block = isHorizontal ? ["top", "bottom"] : ordered(["left", "right"], writingMode.endsWith("lr"));
  const twins = [
    [inline[0], "inline-start"],
    [inline[1], "inline-end"],
    [block[0], "block-start"],
    [block[1], "block-end"],
  ].flatMap(([side, logical]) => [
    [`${side}`, `inset-${logical}`],
    ...["margin", "padding"].map((box) => [`${box}-${side}`, `${box}-${logical}`]),
    ...["width", "style", "color"].map((part) => [`border-${side}-${part}`, `border-${logical}-${part}`]),
  ]);
  for (const bound of ["", "min-", "max-"]) {
    const [along, across] = ordered(["width", "height"], isHorizontal);
    twins.push([bound + along, `${bound}inline-size`], [bound + across, `${bound}block-size`]);
  }
  return twins.find((pair) => pair.includes(property)) ?? [property];
}

const inherited =
  /^(--|font|list-style|text-(align|indent|transform|shadow|wrap|rendering|emphasis|underline)|white-space|word-|stroke|fill|-webkit-text-|(color|color-scheme|accent-color|caret-color|cursor|direction|visibility|pointer-events|line-height|line-break|letter-spacing|overflow-wrap|hyphens|tab-size|quotes|writing-mode|border-collapse|border-spacing|caption-side|empty-cells|image-rendering|orphans|widows)$)/;

export const isInherited = (property: string): boolean => inherited.test(property);
