import type { TabInfo, tabOperations } from "../contract/operations/tabs.ts";
import { dialogLine } from "./actions.ts";
import { downloadLine } from "./downloads.ts";
import { shortUrl } from "./events.ts";
import { omitted, silent } from "./omissions.ts";
import { counted, lines, oneRow, words } from "./words.ts";
import type { Writers } from "./writers.ts";

export function tabLine({ id, active, sleeping, level, url, title }: TabInfo): string {
  return oneRow(
    words(
      id,
      active && "(active)",
      sleeping && "(sleeping)",
      level === "read" && "(read-only)",
      shortUrl(url),
      title && JSON.stringify(title),
    ),
  );
}

export const tabWriters: Writers<keyof typeof tabOperations> = {
  list_tabs: ({ tabs, hidden, unanswered, hint }) =>
    lines(...tabs.map(tabLine), hidden && `[${counted(hidden, "tab")} out of reach]`, ...silent({ unanswered }), hint),
  open_tab: (tab) =>
    tab.downloads
      ? lines(...tab.downloads.map(downloadLine), "[a file, so no tab stays open]")
      : lines(tabLine(tab), tab.dialog && dialogLine(tab.dialog), ...(tab.otherDialogs ?? []).map(dialogLine)),
  get_tab: tabLine,
  update_tab: (tab) => `${tabLine(tab)} in a window of ${tab.width}x${tab.height}`,
  close_tab: ({ closed }) => `Closed ${closed}.`,
  list_frames: ({ frames, hidden }) =>
    lines(
      ...frames.map(({ id, url, parent }) => words(id, shortUrl(url), parent !== null && `in ${parent}`)),
      omitted({ hiddenFrames: hidden }),
    ),
};
