import type { PatchInfo, patchOperations } from "../contract/operations/patches.ts";
import type { Output } from "../contract/operations.ts";
import { silent } from "./omissions.ts";
import { counted, lines, oneRow, words } from "./words.ts";
import type { Writers } from "./writers.ts";

export function patchText({
  id,
  tab,
  action,
  method,
  match,
  status,
  redirectUrl,
  hits,
  times,
  missed,
  limits = [],
}: PatchInfo): string {
  const tally = words(counted(hits, "hit"), times && `of ${times}`, missed && `and ${missed} missed`);
  return oneRow(
    lines(words(id, action, method, JSON.stringify(match), status, redirectUrl, `tab ${tab},`, tally), ...limits),
  );
}

const removal = ({ removed }: Output<"clear_patches">) => `Removed ${removed.join(", ") || "nothing"}.`;

export const patchWriters: Writers<keyof typeof patchOperations> = {
  add_patch: patchText,
  list_patches: (output) =>
    lines(...output.patches.map(patchText), output.total === 0 && "No patches.", ...silent(output)),
  remove_patch: removal,
  clear_patches: removal,
};
