import type { RunningCall } from "../protocol.ts";
import { Names } from "./names.ts";
import { giveRefs, refOf } from "./refs.ts";
import { roleOf } from "./roles.ts";
import { shortenShown } from "./secret-fields.ts";

const labelChars = 80;

/** How an element's line begins, such as `button "Save"`. */
export function roleAndName(role: string, name: string): string {
  return name ? `${role} ${JSON.stringify(name)}` : role;
}

/** Elements as a snapshot would show them, for answers and errors. */
export async function describe(elements: Element[], call: RunningCall): Promise<string[]> {
  const names = new Names();
  const roles = elements.map((element) => roleOf(element));
  const whole = elements.map((element, index) => names.of(element, roles[index] || "clickable"));
  // Only the background knows other frames' fields and HttpOnly cookies, and it would not recognise half of one.
  const shown = whole.some(({ length }) => length > labelChars) ? await call.show(whole) : whole;
  call.throwIfEnded();
  const heads = elements.map((element, index) =>
    roleAndName(roles[index] || element.localName, shortenShown(shown[index] ?? "", labelChars)),
  );
  await giveRefs(elements, call);
  return elements.map((element, index) => `${heads[index]} @${refOf(element, call)}`);
}
