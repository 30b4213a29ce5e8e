import type { ResourceType } from "../../../../../api/contract/events.ts";
import { listen, type Release } from "../../../../background/lifetime/signal.ts";
import { hostIn } from "../../../../rules/hosts.ts";

export type Condition = chrome.declarativeNetRequest.RuleCondition;

export interface SessionRule {
  action: "block" | "allow";
  /** Among one user's rules, the highest wins. */
  rank?: number;
  condition: Condition;
}

/** Each user of the rules has a range of ids, which is also its priority: no patch can let through what the guard blocks. */
const rangeSize = 1_000_000;
const ranges = { patches: 1, guard: 2 };

/** Replaces one user's `declarativeNetRequest` rules at a stroke. They hold with no debugger and no service worker. */
export async function setSessionRules(user: keyof typeof ranges, rules: SessionRule[]): Promise<void> {
  const { declarativeNetRequest } = chrome;
  const first = ranges[user] * rangeSize;
  // A rule that names no types leaves out a tab's own navigations.
  const resourceTypes = Object.values(declarativeNetRequest.ResourceType);
  await declarativeNetRequest.updateSessionRules({
    removeRuleIds: (await declarativeNetRequest.getSessionRules())
      .map(({ id }) => id)
      .filter((id) => id >= first && id < first + rangeSize),
    addRules: rules.map(({ action, rank = 0, condition }, index) => ({
      id: first + index,
      priority: first + rank,
      action: { type: action },
      condition: { resourceTypes, ...condition },
    })),
  });
}

export interface BlockedRequest {
  tabId: number;
  url: string;
  method: string;
  resourceType: ResourceType;
  /** The origin that made it, if a page, a worker or an extension did. */
  initiator: string | undefined;
  /** The host of that origin. */
  from: string;
}

const types: Record<string, ResourceType> = {
  main_frame: "document",
  sub_frame: "frame",
  xmlhttprequest: "fetch",
  ...Object.fromEntries(
    (["script", "stylesheet", "websocket", "image", "font", "media", "ping"] as const).map((type) => [type, type]),
  ),
};

/** Hears of the requests that a rule has blocked. The rules themselves tell nobody. */
export function onBlocked(hear: (request: BlockedRequest) => void): Release {
  return listen(
    chrome.webRequest.onErrorOccurred,
    ({ error, tabId, url, method, type, initiator }) => {
      if (error !== "net::ERR_BLOCKED_BY_CLIENT") return;
      hear({ tabId, url, method, resourceType: types[type] ?? "other", initiator, from: hostIn(initiator) });
    },
    { urls: ["<all_urls>"] },
  );
}
