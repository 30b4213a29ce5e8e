import { PillionError } from "../../../api/contract/errors.ts";
import { focusedElement, isWithin } from "../dom/hit-test.ts";
import { isStandIn } from "../dom/stand-in.ts";
import { rawValue } from "../dom/states.ts";
import type { ContentCalls } from "../protocol.ts";
import { fieldOf, heldBy } from "./fields.ts";
import { focus } from "./focus.ts";

let typedInto: { field: Element; before: string | undefined } | undefined;

/** Gives the focus to the element that keys are about to be sent to, and notes what it holds. */
export function focusForKeys(element: Element, { label, forText }: ContentCalls["focusForKeys"][0]): object {
  const field = forText ? fieldOf(element) : element;
  const before = rawValue(field);
  if (forText && (field === document.body ? before === undefined : (field as HTMLInputElement).readOnly === true)) {
    throw new PillionError(
      "not_interactable",
      field === document.body ? "No field has the focus." : `${label} is read-only.`,
      "Give a target to type into, or use press for a shortcut.",
    );
  }
  if (forText && before === undefined && field.matches("button, a[href], input, summary, [role=button]")) {
    throw new PillionError("not_interactable", `${label} takes no text.`, "Give a field as the target, or use press.");
  }
  if (focusedElement() !== field) {
    focus(field === document.body && before === undefined ? undefined : field);
    if (field !== document.body && !isWithin(focusedElement(), field))
      throw new PillionError(
        "not_interactable",
        `${label} cannot take the focus.`,
        "Click it, and send the keys with no target.",
      );
    // As after a click past the end of its text.
    if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
      if (field.selectionStart !== null && !isStandIn(field))
        field.setSelectionRange(field.value.length, field.value.length);
    } else if (before !== undefined && !(field instanceof HTMLSelectElement)) {
      getSelection()?.selectAllChildren(field);
      getSelection()?.collapseToEnd();
      document.dispatchEvent(new Event("selectionchange"));
    }
  }
  const { selectionStart, selectionEnd } = field as HTMLInputElement;
  // What a stand-in holds says nothing of its editor's document.
  if (isStandIn(field) && field.localName !== "input") {
    typedInto = undefined;
    return {};
  }
  const typing = { field, before: selectionStart === selectionEnd ? before : undefined };
  // A field may take the text and then empty itself, as one for tags does.
  if (forText)
    field.addEventListener("input", () => rawValue(field) === before || Object.assign(typing, { before: undefined }), {
      once: true,
    });
  typedInto = typing;
  return {};
}

/** What the field that `focusForKeys` chose holds now, and whether the keys left it as it was. */
export function readTyped(): ContentCalls["readTyped"][1] {
  const { field, before } = typedInto ?? {};
  typedInto = undefined;
  return {
    value: field && heldBy(field),
    unchanged: field !== undefined && before !== undefined && rawValue(field) === before,
  };
}
