import type { Modifier } from "../../../rules/keys.ts";
import { elementAt } from "../../dom/hit-test.ts";
import { nextTask } from "../../dom/next-task.ts";
import { selfAndAncestors } from "../../dom/shadow.ts";
import type { Click, Point, RunningCall } from "../../protocol.ts";
import { focus } from "../focus.ts";
import { chooseOption, commitEdit, slide } from "./controls.ts";
import { withNewTabs } from "./new-tabs.ts";
import { syntheticPlatform } from "./platform.ts";

const buttons = { left: [0, 1], middle: [1, 4], right: [2, 2] } as const;
const focusable =
  "a[href], button, input, select, textarea, summary, [tabindex], [contenteditable]:not([contenteditable=false])";
const dragSteps = 5;

/** A browser knows of no pointer behind a synthetic event, so the platform notes here which element has captured it. */
export const pointer: { capturedBy?: Element | undefined } = {};

let pressedOn: Element | undefined;
let hovered: Element | undefined;
let dragging: { source: Element | undefined; from: Point; data: DataTransfer } | undefined;

export const modifierState = (modifiers: Modifier[]): EventModifierInit => ({
  altKey: modifiers.includes("Alt"),
  ctrlKey: modifiers.includes("Control"),
  metaKey: modifiers.includes("Meta"),
  shiftKey: modifiers.includes("Shift"),
});

/** Gives false if the page cancelled it. */
function fire(
  target: Element | undefined,
  type: string,
  { x, y }: Point,
  more: PointerEventInit & DragEventInit = {},
): boolean {
  const spreads = !/enter$|leave$/.test(type) || type.startsWith("drag");
  const init = {
    bubbles: spreads,
    cancelable: spreads,
    composed: true,
    view: window,
    clientX: x,
    clientY: y,
    screenX: x,
    screenY: y,
    ...more,
  };
  const withPointer = { pointerId: syntheticPlatform().mousePointerId, pointerType: "mouse", isPrimary: true, ...init };
  const event = /^(drag|drop)/.test(type)
    ? new DragEvent(type, init)
    : /^pointer|^(aux)?click|menu/.test(type)
      ? new PointerEvent(type, withPointer)
      : new MouseEvent(type, init);
  return target?.dispatchEvent(event) ?? false;
}

export function hover(point: Point, more: PointerEventInit = {}): Element | undefined {
  const [before, now] = [hovered, pointer.capturedBy ?? elementAt(point)];
  const [left, entered] = [selfAndAncestors(before), selfAndAncestors(now)];
  hovered = now;
  for (const device of ["pointer", "mouse"]) {
    if (before !== now) {
      fire(before, `${device}out`, point, { ...more, relatedTarget: now });
      for (const each of left)
        if (!entered.includes(each)) fire(each, `${device}leave`, point, { ...more, relatedTarget: now });
      fire(now, `${device}over`, point, { ...more, relatedTarget: before });
      for (const each of entered.toReversed())
        if (!left.includes(each)) fire(each, `${device}enter`, point, { ...more, relatedTarget: before });
    }
    fire(now, `${device}move`, point, more);
  }
  return now;
}

function pressDown(point: Point, init: PointerEventInit): { target: Element | undefined; allowed: boolean } {
  const target = elementAt(point);
  const allowed = !fire(target, "pointerdown", point, init) || fire(target, "mousedown", point, init);
  if (!allowed) return { target, allowed };
  commitEdit();
  pressedOn = target;
  focus(selfAndAncestors(target).find((each) => each.matches(focusable) && !each.matches(":disabled")));
  const caret =
    (target as HTMLElement | undefined)?.isContentEditable && document.caretPositionFromPoint(point.x, point.y);
  if (caret) getSelection()?.collapse(caret.offsetNode, caret.offset);
  if (target instanceof HTMLOptionElement) chooseOption(target, init.ctrlKey === true);
  return { target, allowed };
}

function release(point: Point, init: PointerEventInit): Element | undefined {
  const target = pointer.capturedBy ?? elementAt(point);
  slide(pressedOn, point.x);
  pointer.capturedBy = pressedOn = undefined;
  for (const type of ["pointerup", "mouseup"]) fire(target, type, point, { ...init, buttons: 0 });
  return target;
}

function forgetPress(): void {
  pointer.capturedBy = pressedOn = dragging = undefined;
}

/** Waits, and gives the press up if the call has ended meanwhile. Letting go would finish the click or the drag. */
async function goOnAfter(wait: Promise<unknown>, call: RunningCall): Promise<void> {
  await wait;
  try {
    call.throwIfEnded();
  } catch (error) {
    forgetPress();
    throw error;
  }
}

export async function click(
  { point, button: name, count, modifiers }: Click & { point: Point },
  call: RunningCall,
): Promise<object> {
  const [button, held] = buttons[name];
  const keys = modifierState(modifiers);
  hover(point, keys);
  for (let detail = 1; detail <= count; detail++) {
    if (detail > 1) await goOnAfter(nextTask(), call);
    const init = { ...keys, button, detail };
    const { target: pressed } = pressDown(point, { ...init, buttons: held });
    // Between real events the page's promises run, and frameworks redraw in those.
    await goOnAfter(nextTask(), call);
    if (name === "right") fire(pressed, "contextmenu", point, init);
    const released = selfAndAncestors(release(point, init));
    const target = selfAndAncestors(pressed).find((each) => released.includes(each));
    const forced = name === "middle" || (name === "left" && modifiers.some((key) => key !== "Alt"));
    withNewTabs(name === "right" ? undefined : target, forced, () =>
      fire(target, name === "left" ? "click" : "auxclick", point, init),
    );
    if (detail === 2 && name === "left") fire(target, "dblclick", point, init);
  }
  return {};
}

/** Lets the page's own zero-length timers run, however late a background tab has them. */
const pageTimers = (): Promise<unknown> => new Promise((resolve) => setTimeout(resolve));

export async function pickUp(from: Point, call: RunningCall): Promise<object> {
  // The call can also end between this and `putDown`.
  call.onEnd(forgetPress);
  hover(from);
  const { target, allowed } = pressDown(from, { buttons: 1 });
  await goOnAfter(nextTask(), call);
  const data = new DataTransfer();
  let source = allowed ? selfAndAncestors(target).find((each) => (each as HTMLElement).draggable) : undefined;
  if (source && !fire(source, "dragstart", from, { dataTransfer: data })) source = undefined;
  if (!source) hover({ x: from.x + 6, y: from.y + 6 }, { buttons: 1 });
  dragging = { source, from, data };
  await goOnAfter(pageTimers(), call);
  return {};
}

/** Without a point, the drag is given up. Gives whether the page took the drop. */
export async function putDown({ point }: { point: Point | undefined }, call: RunningCall): Promise<boolean> {
  const { source, from = { x: 0, y: 0 }, data: dataTransfer } = dragging ?? {};
  const end = point ?? from;
  dragging = undefined;
  if (!source) {
    for (let step = 1; step <= dragSteps; step++) {
      hover(
        { x: from.x + ((end.x - from.x) * step) / dragSteps, y: from.y + ((end.y - from.y) * step) / dragSteps },
        { buttons: 1 },
      );
      await goOnAfter(nextTask(), call);
    }
    await goOnAfter(pageTimers(), call);
    release(end, {});
    return true;
  }
  const target = point && elementAt(point);
  fire(source, "drag", end, { dataTransfer });
  fire(target, "dragenter", end, { dataTransfer });
  const accepted = target !== undefined && !fire(target, "dragover", end, { dataTransfer });
  await goOnAfter(nextTask(), call);
  fire(target, accepted ? "drop" : "dragleave", end, { dataTransfer });
  fire(source, "dragend", end, { dataTransfer });
  return accepted;
}
