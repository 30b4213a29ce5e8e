import type { PatchInfo, patchOperations } from "../contract/operations/patches.ts";
import type { Output } from "../contract/operations.ts";
import { shortUrl } from "./events.ts";
import { silent } from "./omissions.ts";
import { counted, lines, oneRow, words } from "./words.ts";
import type { Writers } from "./writers.ts";

export function patchText({
  id,
  tab,
  action,
  method,
  match,
  operation,
  contains,
  replay,
  status,
  redirectUrl,
  hits,
  times,
  missed,
  limits = [],
}: PatchInfo): string {
  const tally = words(counted(hits, "hit"), times && `of ${times}`, missed && `and ${missed} missed`);
  const what = words(replay ? `replay ${replay.capture}` : action, method, JSON.stringify(match), operation);
  const first = words(
    id,
    what,
    contains && `with ${JSON.stringify(contains)}`,
    status,
    redirectUrl,
    `tab ${tab},`,
    tally,
  );
  return oneRow(lines(first, replay && replayText(replay), ...limits));
}

function replayText({ responses, redacted, lacking, passMisses, misses }: NonNullable<PatchInfo["replay"]>): string {
  return lines(
    words(
      `It has ${counted(responses, "answer")}${redacted ? `, ${redacted} with a redacted body` : ""}.`,
      lacking > 0 && `The capture lacks ${lacking} more (\`bodies: all\` keeps images and fonts).`,
      passMisses ? "A miss goes to its server." : "A miss is cancelled.",
    ),
    ...misses.map(({ method, url, why }) => `missed ${method} ${shortUrl(url)}: ${why}`),
  );
}

const removal = ({ removed }: Output<"clear_patches">) => `Removed ${removed.join(", ") || "nothing"}.`;

export const patchWriters: Writers<keyof typeof patchOperations> = {
  add_patch: patchText,
  replay: patchText,
  list_patches: (output) =>
    lines(...output.patches.map(patchText), output.total === 0 && "No patches.", ...silent(output)),
  remove_patch: removal,
  clear_patches: removal,
};
