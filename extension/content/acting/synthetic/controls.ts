// What form controls do by themselves for a real user, and not for a synthetic event.
import { dispatchForAgent } from "../../dom/agent-input.ts";
import { isVisible } from "../../dom/hit-test.ts";
import { isOurs, renderedChildren } from "../../dom/shadow.ts";
import { announceChange, commitChange } from "../fields.ts";
import { focus } from "../focus.ts";

export type TextField = HTMLInputElement | HTMLTextAreaElement;

let edited: { field: TextField; before: string } | undefined;

export function isTextField(element: Element): element is TextField {
  return (
    element instanceof HTMLTextAreaElement ||
    (element instanceof HTMLInputElement && /^(text|search|url|tel|email|password|number)$/.test(element.type))
  );
}

export function noteEdit(element: Element): void {
  if (isTextField(element) && edited?.field !== element) edited = { field: element, before: element.value };
}

/** A field that was typed in says that it has changed when it is left. */
export function commitEdit(): void {
  if (edited && edited.field.value !== edited.before) commitChange(edited.field);
  edited = undefined;
}

export function chooseOption(option: HTMLOptionElement | undefined, toggle = false): void {
  const select = option?.closest("select");
  if (!option || !select || option.disabled) return;
  if (toggle && select.multiple) option.selected = !option.selected;
  else select.selectedIndex = option.index;
  announceChange(select);
}

export function submitImplicitly({ form }: HTMLInputElement): void {
  commitEdit();
  const controls = [...(form?.elements ?? [])] as HTMLInputElement[];
  const button =
    controls.find(({ type }) => type === "submit") ?? form?.querySelector<HTMLElement>("input[type=image]");
  if (button) dispatchForAgent("click", () => button.click());
  else if (controls.filter((each) => each.localName === "input" && isTextField(each)).length <= 1)
    form?.requestSubmit();
}

/** Moves a slider's thumb to the pointer. */
export function slide(element: Element | undefined, x: number): void {
  if (!(element instanceof HTMLInputElement) || element.type !== "range") return;
  const { left, width } = element.getBoundingClientRect();
  const [min, max] = [Number(element.min || 0), Number(element.max || 100)];
  element.value = String(min + ((max - min) * (x - left)) / width);
  announceChange(element);
}

export function step(element: Element, by: number): boolean {
  if (element instanceof HTMLSelectElement) {
    const usable = [...element.options].filter((option) => !option.disabled || option.selected);
    chooseOption(usable[usable.findIndex((option) => option.selected) + by]);
  } else if (element instanceof HTMLInputElement && element.type === "radio") {
    const all = (element.getRootNode() as Document).querySelectorAll<HTMLInputElement>("input[type=radio]:enabled");
    const group = [...all].filter(({ name, form }) => name === element.name && form === element.form);
    const next = group.at((group.indexOf(element) + by) % group.length);
    focus(next);
    dispatchForAgent("click", () => next?.click());
  } else return false;
  return true;
}

export function moveFocus(from: Element, by: number): void {
  const order: HTMLElement[] = [];
  const gather = (element: Element): void => {
    if (isOurs(element) || (element as HTMLElement).inert) return;
    const { tabIndex, type, checked, name } = element as HTMLInputElement;
    const skippedRadio =
      type === "radio" &&
      !checked &&
      name &&
      [...document.getElementsByName(name)].some((each) => (each as HTMLInputElement).checked);
    const takes =
      tabIndex >= 0 && !skippedRadio && !element.matches(":disabled, a:not([href], [tabindex])") && isVisible(element);
    if (takes || element === from) order.push(element as HTMLElement);
    for (const child of renderedChildren(element)) if (child instanceof Element) gather(child);
  };
  gather(document.querySelector(":modal") ?? document.documentElement);
  const place = ({ tabIndex }: HTMLElement): number => (tabIndex > 0 ? tabIndex : 1e6);
  const sorted = order.filter((each) => each !== document.body).sort((a, b) => place(a) - place(b));
  const at = sorted.indexOf(from as HTMLElement);
  const next = sorted.at(at < 0 && by < 0 ? -1 : (at + by) % sorted.length);
  commitEdit();
  focus(next);
  if (next instanceof HTMLInputElement && isTextField(next)) next.select();
}
