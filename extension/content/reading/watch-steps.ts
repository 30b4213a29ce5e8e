import { limits } from "../../../api/contract/limits.ts";
import { clip } from "../../../api/contract/paging.ts";
import { withMargin } from "../../rules/margin.ts";
import { isRealInput } from "../dom/agent-input.ts";
import { elementAt, focusedElement } from "../dom/hit-test.ts";
import { Names } from "../dom/names.ts";
import { controlRoles, fieldRoles, guessedRole, isEditingHost, roleOf } from "../dom/roles.ts";
import { isOurs, parentOf, selfAndAncestors, shadowRootOf } from "../dom/shadow.ts";
import type { RunningCall, SeenStep } from "../protocol.ts";

function targetOf(event: Event): Element | undefined {
  const target = event.composedPath().find((each) => each instanceof Element);
  if (!target || !shadowRootOf(target)) return target;
  // From outside, an event in a closed shadow root seems to come from its host.
  return event instanceof MouseEvent && event.detail > 0
    ? elementAt({ x: event.clientX, y: event.clientY })
    : focusedElement();
}

function seemsClickable(element: Element): boolean {
  const { cursor } = getComputedStyle(element);
  const parent = parentOf(element);
  const own = parent && getComputedStyle(parent).cursor === cursor ? "" : cursor;
  return guessedRole(element, element.getAttributeNames(), own) !== "";
}

/** The control that an event was meant for, and its role. */
function controlAt(target: Element): [Element, string] {
  const around = selfAndAncestors(target);
  // An option's name is the value that was chosen, as all that is in an editor is its value.
  const isControl = (each: Element): boolean =>
    roleOf(each) !== "option" && (controlRoles.has(roleOf(each)) || !!(each as HTMLLabelElement).control);
  const found = around.find(isEditingHost) ?? around.find(isControl);
  const control = (found as HTMLLabelElement | undefined)?.control ?? found;
  if (control) return [control, roleOf(control)];
  if (around.some((each) => roleOf(each) === "option")) return [target, "listbox"];
  const clickable = around.find(seemsClickable);
  return clickable ? [clickable, "clickable"] : [target, roleOf(target) || target.localName];
}

/** Tells of each click, filled field and submitted form, for as long as the call lasts. */
export function watchSteps({ capture }: { capture: string }, call: RunningCall): object {
  let last: { action: string; element: Element; label?: boolean } | undefined;
  const tell = (action: SeenStep["action"], element: Element, role: string): void => {
    const name = clip(new Names({ withoutValues: true }).of(element, role), withMargin(limits.stepNameChars));
    call.notice({ capture, step: { time: Date.now(), url: location.href, action, role, name } });
  };
  const heard = (event: Event): void => {
    const target = isRealInput(event) && targetOf(event);
    if (!target || selfAndAncestors(target).some(isOurs)) return;
    const [element, role] = event.type === "submit" ? [target, "form"] : controlAt(target);
    const action = event.type === "click" || event.type === "submit" ? event.type : "fill";
    if (action === "fill" && !fieldRoles.has(role) && !element.matches("input[type=file]")) return;
    // Each key of a text is an event, and a label passes its click on to its control.
    const repeats = last?.element === element && last.action === action;
    const passedOn = last?.label && target === element;
    last = { action, element, label: target !== element && element.matches("input, select, textarea") };
    if (!repeats || !(action === "fill" || passedOn)) tell(action, element, role);
  };
  const watching = new AbortController();
  // An editor may cancel `beforeinput` or `paste` and make the change itself, with no `input`.
  for (const type of ["click", "submit", "beforeinput", "input", "paste"])
    window.addEventListener(type, heard, { capture: true, signal: watching.signal });
  call.onEnd(() => watching.abort());
  return {};
}
