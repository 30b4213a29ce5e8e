import { describe } from "../dom/describe.ts";
import { focusedElement } from "../dom/hit-test.ts";
import { holdsSecret, shortenShown } from "../dom/secret-fields.ts";
import type { RunningCall } from "../protocol.ts";

type Control = HTMLInputElement;

/** A click or an Enter in a form, and what came of it. */
interface Attempt {
  event: Event;
  /** Whether its default action is to validate and send the form. */
  submits: boolean;
  invalid: Set<Control>;
  sent: boolean;
}

const fieldsNamed = 5;
let watch: { stop: AbortController; attempt?: Attempt } | undefined;

/** Starts to watch for a submit that the browser's validation stops, which tells the page only through `invalid`. */
export function watchSubmits(): void {
  watch?.stop.abort();
  const own: NonNullable<typeof watch> = { stop: new AbortController() };
  const listening = { capture: true, signal: own.stop.signal };
  const onPress = (event: Event): void => {
    const control = event.composedPath().find((each) => (each as Element).matches?.("button, input")) as Control;
    const form = control?.form;
    if (!form || (event instanceof KeyboardEvent && event.key !== "Enter")) return;
    const submits = event.type === "click" ? /^(submit|image)$/.test(control.type) : control.localName === "input";
    const validates = !form.hasAttribute("novalidate") && !control.formNoValidate;
    const attempt: Attempt = { event, submits: submits && validates, invalid: new Set(), sent: false };
    own.attempt = attempt;
    const root = form.getRootNode();
    root.addEventListener(
      "invalid",
      ({ target }) => (target as Control).form === form && attempt.invalid.add(target as Control),
      listening,
    );
    root.addEventListener("submit", () => Object.assign(attempt, { sent: true }), listening);
  };
  for (const type of ["click", "keypress"]) window.addEventListener(type, onPress, listening);
  watch = own;
}

/** Ends the watch. If a form was not sent, gives its invalid fields, each with the browser's message. */
export async function stoppedSubmit(call: RunningCall): Promise<string[] | undefined> {
  const attempt = watch?.attempt;
  watch?.stop.abort();
  watch = undefined;
  const fields = [...(attempt?.invalid ?? [])];
  if (!attempt || attempt.sent || fields.length === 0) return undefined;
  // A script's `checkValidity` sends `invalid` too. Its `requestSubmit` also moves the focus to the first such field.
  const byScript =
    attempt.event.type === "click" && focusedElement() === fields[0] && fields[0] !== attempt.event.target;
  if (!byScript && (!attempt.submits || attempt.event.defaultPrevented)) return undefined;
  const some = fields.slice(0, fieldsNamed);
  // The browser's message may quote the value.
  const messages = some.map((field) =>
    field.value && holdsSecret(field) ? "It is not valid." : field.validationMessage,
  );
  const lines = (await describe(some, call)).map(
    (label, index) => `${label}: ${shortenShown(messages[index] ?? "", 200)}`,
  );
  return fields.length > some.length ? [...lines, `and ${fields.length - some.length} more`] : lines;
}
