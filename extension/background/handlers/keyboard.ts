import { PillionError } from "../../../api/contract/errors.ts";
import type { Target } from "../../../api/contract/target.ts";
import { keyFor, parseKey } from "../../rules/keys.ts";
import type { Spot } from "../documents/locate.ts";
import type { Action, ActionParts } from "../driving/action.ts";
import { runAction } from "../driving/run-action.ts";
import type { Handlers } from "./handler.ts";

async function focusOn(action: Action, target: Target, forText: boolean): Promise<Spot> {
  const spot = await action.locate(target, "field");
  await action.ask(spot.doc, "focusForKeys", { ref: spot.ref, label: spot.label, forText });
  return spot;
}

export const keyboardHandlers = (parts: ActionParts): Handlers<"type" | "press"> => ({
  type: (input, call) =>
    runAction(input, call, parts, async (action) => {
      // Tab and Enter can move the focus, even into a frame that is out of reach, so it is found again after each.
      const stretches = input.text.replace(/\r\n?/g, "\n").split(/(?<=[\t\n])/);
      let value: string | undefined;
      for (const [index, stretch] of stretches.entries()) {
        const { doc, label } = await focusOn(action, index === 0 ? input : {}, true);
        const [, text = "", ending] = /^(.*?)([\t\n])?$/s.exec(stretch) ?? [];
        const isLast = index === stretches.length - 1;
        await action.input.press(doc, [...text].map(keyFor));
        const typed = await action.ask(doc, "readTyped", {});
        if (text && typed.unchanged) {
          throw new PillionError(
            "value_rejected",
            `${label} took none of the text. It holds ${JSON.stringify(typed.value)}.`,
            "It may be full, or take only certain characters.",
          );
        }
        value = ending ? undefined : typed.value;
        action.committed = isLast;
        if (ending) await action.input.press(doc, [keyFor(ending)]);
      }
      return { value };
    }),

  async press(input, call) {
    const key = parseKey(input.key, navigator.userAgent);
    return runAction(input, call, parts, async (action) => {
      const { doc } = await focusOn(action, input, false);
      action.committed = true;
      await action.input.press(doc, [key]);
      return {};
    });
  },
});
