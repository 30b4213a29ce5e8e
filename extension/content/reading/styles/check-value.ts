import type { StyleExplanation } from "../../../../api/contract/operations/explain.ts";

function withVariables(value: string, computed: CSSStyleDeclaration): string {
  return value.replace(
    /var\(\s*(--[\w-]+)\s*(?:,([^()]*))?\)/g,
    (whole, name, fallback) => computed.getPropertyValue(name) || fallback?.trim() || whole,
  );
}

let paint: OffscreenCanvasRenderingContext2D | null | undefined;

function asColor(value: string): string | undefined {
  if (!CSS.supports("color", value) || /current|var\(|light-dark|inherit|initial|unset|revert/i.test(value))
    return undefined;
  paint ??= new OffscreenCanvas(1, 1).getContext("2d");
  if (!paint) return undefined;
  paint.fillStyle = value;
  return String(paint.fillStyle);
}

function asNumber(value: string): number | undefined {
  const [, number, unit] = /^(-?[\d.]+)(px|rem|)$/.exec(value) ?? [];
  if (number === undefined) return undefined;
  return Number(number) * (unit === "rem" ? Number.parseFloat(getComputedStyle(document.documentElement).fontSize) : 1);
}

const isKeyword = (value: string): boolean =>
  /^[a-z-]+$/.test(value) && !/^(auto|normal|inherit|initial|unset|revert|revert-layer)$/.test(value);

/** Whether a declared value gives the computed one, as far as that can be told without changing the page. */
export function checkValue(
  property: string,
  declared: string,
  computed: CSSStyleDeclaration,
): StyleExplanation["check"] {
  const [said, is] = [withVariables(declared, computed), computed.getPropertyValue(property)];
  const verdict = (same: boolean): StyleExplanation["check"] => (same ? "agrees" : "differs");
  if (said === is) return "agrees";
  // The browser turns an inline box into a block where it floats or is an item of a flexbox or a grid.
  if (property === "display") return said === "none" || (is === "none" && isKeyword(said)) ? "differs" : "unchecked";
  const [saidColor, isColor] = [asColor(said), asColor(is)];
  if (saidColor && isColor) return verdict(saidColor === isColor);
  const [saidNumber, isNumber] = [asNumber(said), asNumber(is)];
  if (saidNumber !== undefined && isNumber !== undefined && (property !== "line-height" || /\D$/.test(said)))
    return verdict(Math.abs(saidNumber - isNumber) < 0.02);
  return isKeyword(said) && isKeyword(is) ? "differs" : "unchecked";
}
