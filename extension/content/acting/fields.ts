import { PillionError } from "../../../api/contract/errors.ts";
import { shorten } from "../../../api/contract/paging.ts";
import { tookValue } from "../../rules/values.ts";
import { focusedElement, isWithin } from "../dom/hit-test.ts";
import { squeeze } from "../dom/names.ts";
import { isEditingHost, roleOf } from "../dom/roles.ts";
import { shortenShown } from "../dom/secret-fields.ts";
import { parentOf, shadowRootOf } from "../dom/shadow.ts";
import { isChecked, isDisabled, optionList, rawValue, shownValue } from "../dom/states.ts";
import type { ContentCalls, RunningCall } from "../protocol.ts";
import { focus } from "./focus.ts";

const setTypes: Record<string, string> = {
  ...{ date: "2025-01-31", time: "13:30", "datetime-local": "2025-01-31T13:30", month: "2025-01", week: "2025-W05" },
  ...{ color: "#336699", range: "a number in its range" },
};
const valueChars = 1_000;
const committed = new WeakMap<Element, AbortController>();

const isToggle = (element: Element): boolean =>
  /^(checkbox|radio|switch|menuitem(checkbox|radio))$/.test(roleOf(element));

/** The field that an element stands for: itself, its label's, its editor's, or the only one inside it. */
export function fieldOf(element: Element): Element {
  if (element instanceof HTMLLabelElement && element.control) return element.control;
  if (element.matches("input, textarea, select") || isToggle(element)) return element;
  for (let above: Element | null = element; above; above = parentOf(above)) if (isEditingHost(above)) return above;
  const inner = (shadowRootOf(element) ?? element).querySelectorAll(
    "input:not([type=hidden]), textarea, select, [contenteditable=true]",
  );
  return inner.length === 1 && element !== document.body ? (inner[0] as Element) : element;
}

export function heldBy(field: Element): string | undefined {
  const value = isToggle(field) ? String(isChecked(field)) : shownValue(field);
  return value && shortenShown(value, valueChars);
}

function rejected(field: Element, label: string, why: string, hint: string): PillionError {
  return new PillionError("value_rejected", `${label} ${why}. It holds ${JSON.stringify(heldBy(field) ?? "")}.`, hint);
}

export function announceChange(field: Element): void {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

/** The browser waits for the focus to leave before it says that a field has changed, so its own later word is dropped. */
export function commitChange(field: Element): void {
  field.dispatchEvent(new Event("change", { bubbles: true }));
  const told = rawValue(field);
  const listening = new AbortController();
  const once = (event: Event): void => {
    if (!event.isTrusted || event.target !== field) return;
    listening.abort();
    if (rawValue(field) === told) event.stopImmediatePropagation();
  };
  committed.get(field)?.abort();
  committed.set(field, listening);
  field.getRootNode().addEventListener("change", once, { capture: true, signal: listening.signal });
}

function optionsFor(select: HTMLSelectElement, value: string, label: string): HTMLOptionElement[] {
  const options = [...select.options];
  const find = (text: string): HTMLOptionElement | undefined =>
    options.find((option) => option.label === text) ??
    options.find((option) => option.value === text) ??
    options.find((option) => squeeze(option.label).toLowerCase() === squeeze(text).toLowerCase());
  const chosen = (select.multiple && !find(value) ? value.split(",").map(squeeze).filter(Boolean) : [value]).map(find);
  if (chosen.every((option) => option && !option.matches(":disabled"))) return chosen as HTMLOptionElement[];
  throw rejected(
    select,
    label,
    `has no option ${JSON.stringify(shorten(value, 100))} that can be chosen`,
    `Its options are ${optionList(select, 300)}.`,
  );
}

function wantsChecked(field: Element, value: string, label: string): boolean {
  const checked = /^(true|on|yes|checked|1)$/i.test(value);
  if (!checked && !/^(false|off|no|unchecked|0)$/i.test(value))
    throw rejected(field, label, "is either checked or not", "Give true or false.");
  if (!checked && isChecked(field) && /radio/.test(roleOf(field)))
    throw rejected(field, label, "cannot be unchecked", "Check another in its group.");
  return checked;
}

/** Checks the value, and sets it or says how the browser's own input is to do so. */
export function beginFill(
  element: Element,
  { value, label }: ContentCalls["beginFill"][0],
  call: RunningCall,
): ContentCalls["beginFill"][1] {
  const field = fieldOf(element);
  const { type, readOnly, maxLength } = field as HTMLInputElement;
  if (isDisabled(field) || readOnly === true || field.getAttribute("aria-readonly") === "true") {
    throw new PillionError(
      "not_interactable",
      `${label} is ${isDisabled(field) ? "disabled" : "read-only"}. It holds ${JSON.stringify(heldBy(field) ?? "")}.`,
      "If the page sets it through a picker, click it.",
    );
  }
  if (isToggle(field)) return wantsChecked(field, value, label) === isChecked(field) ? "done" : "click";
  if (rawValue(field) === undefined || type === "file") {
    throw new PillionError(
      "not_interactable",
      `${label} is not a field that can be filled.`,
      type === "file" ? "Use upload." : "Click it, and then what it opens.",
    );
  }
  const options = field instanceof HTMLSelectElement ? optionsFor(field, value, label) : undefined;
  const isSet = field instanceof HTMLInputElement && (Object.hasOwn(setTypes, type) || type === "number");
  if (isSet) {
    const trial = Object.assign(field.cloneNode() as HTMLInputElement, { value });
    const fits =
      type === "range"
        ? Number(trial.value) === Number(value)
        : type === "color"
          ? trial.value === value.toLowerCase()
          : trial.value !== "" || value === "";
    if (!fits)
      throw rejected(field, label, `does not take that as a ${type}`, `Write it like ${setTypes[type] ?? "12.5"}.`);
  } else if (maxLength >= 0 && value.length > maxLength)
    throw rejected(field, label, `takes at most ${maxLength} characters`, "Give a shorter value.");
  if (!call.begin()) return "done";
  focus(field);
  if (options) for (const option of (field as HTMLSelectElement).options) option.selected = options.includes(option);
  else if (isSet && type !== "number") field.value = value;
  else {
    if (!isWithin(focusedElement(), field))
      throw new PillionError("not_interactable", `${label} would not take the focus.`, "Click it, then use type.");
    if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
    else getSelection()?.selectAllChildren(field);
    // An editor keeps a selection of its own, and would otherwise hear of this one only after the text.
    if (isEditingHost(field)) document.dispatchEvent(new Event("selectionchange"));
    return value || rawValue(field) ? "insert" : "done";
  }
  announceChange(field);
  return "done";
}

/** Reads the value back. */
export function endFill(element: Element, { value, label, typed }: ContentCalls["endFill"][0]): string | undefined {
  const field = fieldOf(element);
  if (typed && !isEditingHost(field)) commitChange(field);
  const took = isToggle(field)
    ? isChecked(field) === wantsChecked(field, value, label)
    : field instanceof HTMLSelectElement
      ? optionsFor(field, value, label).every((option) => option.selected)
      : tookValue(value, rawValue(field) ?? "");
  if (!took)
    throw rejected(
      field,
      label,
      "did not take the value",
      "The page may restrict what it takes. Look for a message beside it.",
    );
  return heldBy(field);
}
