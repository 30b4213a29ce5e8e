import { PillionError } from "../../../api/contract/errors.ts";
import { limits } from "../../../api/contract/limits.ts";
import type { Input } from "../../../api/contract/operations.ts";
import { pageOf } from "../../../api/contract/paging.ts";
import { redactBody, redactProse } from "../../../api/contract/redaction/redact.ts";
import { dropHookSource } from "../../page/drop-hook.ts";
import type { Spot } from "../documents/locate.ts";
import type { Action, ActionParts } from "../driving/action.ts";
import { runAction } from "../driving/run-action.ts";
import type { ReadingPlatform } from "../reading/platform.ts";
import type { Handlers } from "./handler.ts";

type Parts = ActionParts & { platform: ReadingPlatform };
type Way = (action: Action, spot: Spot, files: Input<"upload">["files"], parts: Parts) => Promise<boolean>;

const byDrop: Way = async (action, { doc, ref, label }, files, { platform }) => {
  const id = crypto.randomUUID();
  await platform.evaluate(
    doc,
    { id, source: dropHookSource(id), awaitPromise: false, maxChars: 1 },
    "page",
    action.call,
  );
  return action.ask(doc, "upload", { ref, label, files, way: "drop", endEvent: id });
};

const byPicker: Way = async (action, { doc, ref, label }, files, { downloads }) => {
  const { call } = action;
  const claim = downloads.watch(call);
  const before = claim.pickers;
  await action.input.click(await action.locate({ ref }, "press"), { button: "left", count: 1, modifiers: [] });
  const until = Date.now() + Math.min(limits.targetWaitMs, call.remainingMs / 2);
  while (claim.pickers === before && Date.now() < until) await call.pause();
  if (claim.pickers === before) return false;
  claim.pickers = before;
  return action.ask(doc, "upload", { ref, label, files, way: "picker" });
};

export const fileHandlers = (parts: Parts): Handlers<"upload" | "find_download" | "page_of_text"> => ({
  upload: (input, call) =>
    runAction(input, call, parts, async (action) => {
      const { files } = input;
      const spot = await action.locate(input, "presence");
      const { doc, ref, label } = spot;
      const kind = await action.ask(doc, "uploadTarget", { ref });
      if (kind === "field") {
        action.committed = true;
        await action.ask(doc, "upload", { ref, label, files, way: "field" });
        return {};
      }
      for (const way of kind === "button" ? [byPicker, byDrop] : [byDrop, byPicker]) {
        action.committed = way === byDrop;
        if (await way(action, spot, files, parts)) return {};
      }
      throw new PillionError(
        "not_interactable",
        `${label} is no file field. It did not read the files from a drop, and opened no file picker when it was clicked.`,
        "If the click opened a menu, upload to its item. Or use the selector input[type=file], even if that is hidden.",
      );
    }),

  find_download: ({ id }, call) => parts.downloads.find(id, call),

  async page_of_text({ text, mimeType, ...range }, call) {
    const known = await parts.secrets.knownTo(call);
    return pageOf(/json|xml/.test(mimeType) ? redactBody(text, mimeType, known).text : redactProse(text, known), range);
  },
});
