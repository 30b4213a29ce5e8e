import type { Omissions } from "../contract/operations/reading.ts";
import type { Output } from "../contract/operations.ts";
import type { TextPage } from "../contract/paging.ts";
import { shortUrl } from "./events.ts";
import { counted, lines } from "./words.ts";

export function listEnd(
  shown: number,
  total: number,
  { offset = 0 }: { offset?: number },
  noun: string,
): string | false {
  if (total === 0) return `No ${noun}s.`;
  const next = offset + shown;
  return shown < total && `[${shown} of ${counted(total, noun)}${next < total ? `; more at offset ${next}` : ""}]`;
}

export function pageEnd({ truncated, nextOffset, totalChars }: Omit<TextPage, "text">): string | false {
  return truncated && `[cut at ${nextOffset} of ${totalChars} characters; more at offset ${nextOffset}]`;
}

export function omitted({ loading, undrawn, hiddenFrames, unreadFrames = [] }: Omissions): string {
  return lines(
    loading && "[the page was still loading]",
    undrawn && "[the tab is hidden and has never drawn, so parts may be missing; wait has it draw]",
    hiddenFrames && `[${counted(hiddenFrames, "frame")} out of reach]`,
    ...unreadFrames.map(({ id, url, error }) => `[frame ${id} ${shortUrl(url)} not read: ${error.message}]`),
  );
}

export const silent = ({ unanswered = [] }: Pick<Output<"list_tabs">, "unanswered">): string[] =>
  unanswered.map(({ browser, error }) => `[browser ${browser}: ${error.message}]`);
