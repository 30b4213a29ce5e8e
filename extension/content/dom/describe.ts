import type { RunningCall } from "../protocol.ts";
import { Names } from "./names.ts";
import { giveRefs, refOf } from "./refs.ts";
import { roleOf } from "./roles.ts";
import { shortenShown } from "./secret-fields.ts";

/** How an element's line begins, such as `button "Save"`. */
export function roleAndName(role: string, name: string): string {
  return name ? `${role} ${JSON.stringify(name)}` : role;
}

/** Elements as a snapshot would show them, for answers and errors. */
export async function describe(elements: Element[], call: RunningCall): Promise<string[]> {
  const names = new Names();
  const heads = elements.map((element) => {
    const role = roleOf(element);
    const name = names.of(element, role || "clickable");
    return roleAndName(role || element.localName, shortenShown(name, 80));
  });
  await giveRefs(elements, call);
  return elements.map((element, index) => `${heads[index]} @${refOf(element, call)}`);
}
