import { waits } from "../../../api/contract/limits.ts";
import { elementAt, hitReaches } from "../dom/hit-test.ts";
import type { ContentCalls, Point, RunningCall } from "../protocol.ts";
import { coveredError } from "./covered.ts";

interface Guard {
  label: string;
  stop: AbortController;
  pointed: boolean;
  pressed: boolean;
  /** What had come between the pointer and the target by the time of the press. */
  intruder?: Element | undefined;
}

const pressEvents = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];
let guard: Guard | undefined;

/** Sees that the coming input reaches its element. If the page has changed under the pointer, the press is swallowed. */
export function armGuard(element: Element, point: Point, label: string): void {
  guard?.stop.abort();
  const own: Guard = { label, stop: new AbortController(), pointed: false, pressed: false };
  guard = own;
  const options = { capture: true, signal: AbortSignal.any([own.stop.signal, AbortSignal.timeout(waits.pressMs)]) };
  // Input anywhere else is the user's own.
  const isOurs = ({ clientX, clientY }: MouseEvent): boolean =>
    Math.abs(clientX - point.x) <= 2 && Math.abs(clientY - point.y) <= 2;
  window.addEventListener("pointermove", (event) => (own.pointed ||= isOurs(event)), options);
  const onPress = (event: Event): void => {
    if (own.pressed || !isOurs(event as MouseEvent)) return;
    const hit = own.intruder ?? elementAt(point);
    own.pressed = !own.intruder && hitReaches(hit, element);
    if (own.pressed) return;
    own.intruder = hit ?? document.documentElement;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of pressEvents) window.addEventListener(type, onPress, options);
}

export function hasBeenPointedAt(): boolean {
  return guard?.pointed === true;
}

export async function disarmGuard(call: RunningCall): Promise<Pick<ContentCalls["finishAction"][1], "pressed">> {
  const last = guard;
  guard = undefined;
  last?.stop.abort();
  if (last?.intruder) throw await coveredError(last.label, last.intruder, call);
  return { pressed: last?.pressed === true };
}
