import { PillionError } from "../../../api/contract/errors.ts";
import { describe } from "../dom/describe.ts";
import { isVisible } from "../dom/hit-test.ts";
import { shortenShown } from "../dom/secret-fields.ts";
import { parentOf } from "../dom/shadow.ts";
import type { RunningCall } from "../protocol.ts";

/** The error for a target that lies under `hit`. It names the cover, and the buttons that may dismiss it. */
export async function coveredError(label: string, hit: Element | undefined, call: RunningCall): Promise<PillionError> {
  let cover = hit;
  for (let above = hit ?? null; above && above !== document.body; above = parentOf(above)) {
    if (/fixed|sticky|absolute/.test(getComputedStyle(above).position)) cover = above;
    if (cover === above && getComputedStyle(above).position === "fixed") break;
  }
  const attribute = cover?.id
    ? ` id="${cover.id}"`
    : cover?.getAttribute("class")
      ? ` class="${cover.getAttribute("class")}"`
      : "";
  const candidates =
    cover && cover !== document.documentElement && cover !== document.body
      ? cover.querySelectorAll("button, a[href], [role=button]")
      : [];
  const buttons = await describe([...candidates].filter(isVisible).slice(0, 5), call);
  return new PillionError(
    "covered",
    `${label} is covered by <${shortenShown((cover?.localName ?? "html") + attribute, 100)}>. Nothing was done.`,
    buttons.length > 0
      ? `Dismiss it first: it has ${buttons.join(", ")}.`
      : "Take a snapshot or a screenshot to see how to dismiss it.",
  );
}
