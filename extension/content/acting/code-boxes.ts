import { isVisible } from "../dom/hit-test.ts";
import { parentOf } from "../dom/shadow.ts";

const [fewestBoxes, rowDepth] = [3, 3];

const isBox = (input: Element): boolean =>
  input.matches("input[maxlength='1'], input[autocomplete=one-time-code]") && isVisible(input);

/** The boxes of one character each that are in an element, if it has a row of them and no other field. */
export function boxesIn(element: Element): HTMLInputElement[] | undefined {
  const inputs = [...element.querySelectorAll("input")].filter(isVisible);
  return inputs.length >= fewestBoxes && inputs.every(isBox) ? inputs : undefined;
}

/** The row that a box is in, which may be split into groups. */
export function boxesAround(field: Element): HTMLInputElement[] | undefined {
  if (!isBox(field)) return undefined;
  let row: HTMLInputElement[] = [];
  for (let up = 0, above = parentOf(field); above && up < rowDepth; up++, above = parentOf(above)) {
    const { top, bottom } = field.getBoundingClientRect();
    const isLevel = (box: Element): boolean =>
      Math.abs(box.getBoundingClientRect().top - top) < (bottom - top) / 2 && isBox(box);
    row = [...above.querySelectorAll("input")].filter(isLevel);
  }
  return row.length >= fewestBoxes ? row : undefined;
}
