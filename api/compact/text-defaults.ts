import { PillionError } from "../contract/errors.ts";
import { accessNeeded } from "../contract/operation.ts";
import type { Output } from "../contract/operations.ts";
import type { Route } from "../contract/routes.derived.ts";
import { tabLine } from "./tabs.ts";

/** The tab for a call that names none: the only one in reach or, for reading, the one in front, with a note of that. */
function chooseTab(
  { tabs, hint = "", unanswered }: Output<"list_tabs">,
  reads: boolean,
  howToName: string,
): { tab: string; note?: string } {
  if (!tabs[0]) throw new PillionError("tab_not_shared", "There is no tab to work on.", hint);
  if (tabs.length === 1 && !unanswered) return { tab: tabs[0].id };
  if (!reads)
    throw new PillionError(
      "invalid_request",
      `Which tab?\n${tabs.map(tabLine).join("\n")}`,
      `Name one with ${howToName}.`,
    );
  const front = tabs.find(({ active }) => active);
  return front
    ? { tab: front.id, note: `[tab ${front.id}, the one in front of ${tabs.length}; ${howToName} names another]` }
    : { tab: "active" };
}

/** Fills in what the command line and MCP let their user leave out. It gives the note on the tab that it chose, if any. */
export async function fillInDefaults(
  route: Route,
  input: Record<string, unknown>,
  howToNameTab: string,
  listTabs: () => Promise<Output<"list_tabs">>,
): Promise<string | undefined> {
  for (const { name, textDefault } of route.fields) if (textDefault !== undefined) input[name] ??= textDefault;
  if (!route.tabField || input[route.tabField] !== undefined) return undefined;
  const reads = accessNeeded(route, input) === "read" && !route.mayNeedControl;
  const { tab, note } = chooseTab(await listTabs(), reads, howToNameTab);
  input[route.tabField] = tab;
  return note;
}
