import { PillionError } from "../../../api/contract/errors.ts";
import type { RunningCall } from "../protocol.ts";

const numbers = new WeakMap<Element, number>();
const elements = new Map<number, WeakRef<Element>>();
const forgetter = new FinalizationRegistry((number: number) => elements.delete(number));

/** Gives each element a ref for life. The numbers come from the background, so no other document has them. */
export async function giveRefs(wanted: Element[], call: RunningCall): Promise<void> {
  const fresh = wanted.filter((element) => !numbers.has(element));
  let next = fresh.length > 0 ? await call.lease(fresh.length) : 0;
  for (const element of fresh) {
    if (numbers.has(element)) continue;
    numbers.set(element, next);
    elements.set(next, new WeakRef(element));
    forgetter.register(element, next++);
  }
}

export function refOf(element: Element, call: RunningCall): string {
  return call.letter + numbers.get(element);
}

export function elementOf(ref: string, call: RunningCall): Element | undefined {
  const plain = ref.replace("@", "");
  const element = plain[0] === call.letter ? elements.get(Number(plain.slice(1)))?.deref() : undefined;
  return element?.isConnected && element.ownerDocument === document ? element : undefined;
}

/** For a ref that an earlier step of the same action has found. */
export function requireElement(ref: string, call: RunningCall): Element {
  const element = elementOf(ref, call);
  if (element) return element;
  throw new PillionError(
    "stale_ref",
    `The page removed ${ref} in the middle of the action.`,
    "Take a snapshot to see what it shows now.",
  );
}
