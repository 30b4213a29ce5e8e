import { limits } from "../../../api/contract/limits.ts";
import type { Filled } from "../../content/protocol.ts";
import { keyFor, parseKey } from "../../rules/keys.ts";
import type { OpenDocument } from "../documents/document-port.ts";
import type { Spot } from "../documents/locate.ts";
import type { Action } from "./action.ts";
import { OptionPicker } from "./pick-options.ts";

/** A field that is being filled. It gains its own name once it is found, and what it holds once it is read back. */
export interface Filling extends Filled {
  doc: OpenDocument;
  ref: string;
  label: string;
  replaced?: boolean;
}

/** What follows a field: another field, Enter, or the end of the action. */
export type Sequel = "field" | "submit" | "end";

/** Fills the field at `spot`, and reads it back into `filling`. */
export async function fillField(
  action: Action,
  spot: Spot,
  value: string,
  sequel: Sequel,
  filling: Filling,
): Promise<void> {
  const { input, call } = action;
  const { doc } = spot;
  const isLast = sequel === "end";
  // A select that submits itself, or a checkbox that asks first, has been set by then.
  action.committed = isLast;
  const begun = await action.ask(doc, "beginFill", { ref: spot.ref, label: spot.label, value });
  const { next, ref, label, handle, characters = [] } = begun;
  const field = { ref, label, value };
  Object.assign(filling, { ref, label });

  if (next === "pick" || next === "picked") {
    action.committed = false;
    const problem = next === "pick" ? await new OptionPicker(action, doc, handle, isLast).pick(value) : undefined;
    action.committed = isLast && !problem;
    Object.assign(filling, await action.ask(doc, "endPicking", { ...field, problem, refocus: sequel === "submit" }));
    return;
  }
  if (next === "click") {
    // A label may hold a link, so the click is aimed at the field itself.
    const aimed = handle === spot.ref ? spot : await action.locate({ ref: handle }, "field");
    await input.click(aimed, { button: "left", count: 1, modifiers: [] });
  } else if (next === "insert") await (value ? input.insert(doc, value) : input.press(doc, [parseKey("Delete")]));
  for (const [index, character] of characters.entries()) {
    action.committed = isLast && index === characters.length - 1;
    await action.ask(doc, "focusBox", { ...field, index });
    await input.press(doc, [keyFor(character)]);
  }

  const readBack = (): Promise<Filled | null> =>
    action.ask(doc, "endFill", { ...field, typed: next === "insert", leave: sequel !== "submit" });
  const isRefused = (): Promise<boolean> =>
    readBack().then(
      () => false,
      ({ code }) => code === "value_rejected",
    );
  // A switch may show its new state only after a moment.
  const until = Date.now() + (next === "click" ? limits.targetWaitMs : 0);
  while (Date.now() < until && (await isRefused())) await call.pause();
  const reading = readBack();
  if (isLast && !begun.slow) action.checkOutcome().catch(() => {});
  const unread = `The page then replaced the field, so it was not read back${sequel === "submit" ? " or submitted" : ""}.`;
  Object.assign(filling, (await reading) ?? { note: unread, replaced: true });
}
