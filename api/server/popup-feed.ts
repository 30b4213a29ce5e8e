import { messageOf } from "../contract/errors.ts";
import { waits } from "../contract/limits.ts";
import type { Bridge } from "./bridge.ts";
import type { Browser } from "./link/browser.ts";

const shownEntries = 30;

/** Keeps open popups told of tokens and activity, and takes their revocations. */
export function feedPopups({ browsers, callers, activity, announce }: Bridge): void {
  const watching = new Set<Browser>();
  let timer: NodeJS.Timeout | undefined;
  const tell = (): void => {
    timer = undefined;
    for (const browser of watching)
      browser.tellOverview({ tokens: callers.all(), activity: activity.newestFirst(shownEntries) });
  };
  const changed = (): void => {
    if (watching.size > 0 && !timer) timer = setTimeout(tell, waits.popupRefreshMs);
  };
  callers.on("changed", changed);
  activity.on("changed", changed);
  browsers.on("left", (browser) => watching.delete(browser));
  browsers.on("user", (browser, message) => {
    if (message.type === "revoke_token") {
      try {
        callers.revoke(message.id);
        activity.add({ agent: "You, in the popup", token: "session", operation: "revoke_token", outcome: "ok" });
      } catch (error) {
        announce(messageOf(error));
      }
    } else if (message.type !== "popup") return;
    else if (message.open) watching.add(browser);
    else watching.delete(browser);
    tell();
  });
}
