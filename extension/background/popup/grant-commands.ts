import { PillionError } from "../../../api/contract/errors.ts";
import { parseSite } from "../../../api/contract/sites.ts";
import type { GrantCommand } from "../../popup/protocol.ts";
import { blockedHost } from "../../rules/blocked-host.ts";
import { isBlocked, isBridge } from "../../rules/reach.ts";
import type { Grants } from "../grants/grants.ts";
import { type PopupParts, shareableOrigin } from "./popup-state.ts";

/** A grant on a blocked site would do nothing now, and open it on the day that it is unblocked. */
function checkGrantable(origin: string, { rules }: Grants): void {
  if (isBlocked(origin, rules.blocked))
    throw new Error(`${origin} is blocked, so nothing was granted. Remove it from Blocked sites first.`);
  if (isBridge(origin, rules.bridge)) throw new Error("The bridge's own pages are always out of reach.");
}

/** The user agreed to the site that the popup showed, and not to one that the tab has moved to since. */
async function checkStillOn(tabId: number, origin: string, { tabs, grants }: PopupParts): Promise<void> {
  const tab = await tabs.find(tabId);
  if (!tab || shareableOrigin(tab, grants) !== origin)
    throw new Error("That tab has closed or moved on, or cannot be shared, so nothing was granted.");
  checkGrantable(origin, grants);
}

async function answer(command: Extract<GrantCommand, { do: "answer" }>, parts: PopupParts): Promise<void> {
  const { accessRequests, grants } = parts;
  const { id, yes } = command;
  const gone = new Error("The agent has stopped waiting for that, so nothing was granted.");
  const question = accessRequests.find(id);
  if (!question) throw gone;
  const { want, agent, level } = question;
  if (!yes) {
    grants.log("deny_request", {
      agent,
      level,
      tabId: question.tabId,
      ...(question.site && { origin: question.site }),
    });
    const hint = "Do without it, and do not ask again unless they say so.";
    return accessRequests.answer(id, new PillionError("denied", "The user said no.", hint));
  }
  const [tabId, origin = ""] = want === "tab" ? [command.tab, command.origin] : [question.tabId, question.site];
  if (tabId === undefined) checkGrantable(origin, grants);
  else await checkStillOn(tabId, origin, parts);
  const isStopped = grants.rules.stops.some((stop) => stop.agent.id === agent.id && stop.origin === origin);
  if (isStopped || (tabId !== undefined && grants.isStopped(tabId)))
    throw new Error("You stopped agents there, so nothing was granted. Undo that first.");
  if (!accessRequests.find(id)) throw gone;
  await grants.grant({ agent, level, origin, tabId });
  accessRequests.answer(id, { tabId });
}

/** Gives or takes back a grant. It throws what the user should be told. */
export async function changeGrants(command: GrantCommand, parts: PopupParts): Promise<void> {
  const { grants } = parts;
  const { allowed, blocked, allTabs } = grants.settings;
  const sayIfOutweighed = (): void => {
    if (allTabs) throw new Error(`All tabs still lets agents ${allTabs} that. Turn it off, or block the site.`);
  };
  switch (command.do) {
    case "all":
      grants.log(command.level ? "share_all_tabs" : "unshare_all_tabs", command.level ? { level: command.level } : {});
      return grants.update({ allTabs: command.level });
    case "share":
      await checkStillOn(command.tab, command.origin, parts);
      return grants.share({ tabId: command.tab, origin: command.origin, level: command.level });
    case "level": {
      const share = grants.rules.shares.find(({ tabId, origin }) => tabId === command.tab && origin === command.origin);
      if (!share) throw new Error("That tab is no longer shared.");
      if (share.origin && command.level === "control") checkGrantable(share.origin, grants);
      await grants.share({ ...share, level: command.level });
      return allTabs === "control" && command.level === "read" ? sayIfOutweighed() : undefined;
    }
    case "unshare":
      await grants.unshare(
        ({ tabId, origin }) => tabId === command.tab && (command.whole || origin === command.origin),
      );
      if (command.whole) await grants.takeBack(({ tabId }) => tabId === command.tab);
      return sayIfOutweighed();
    case "allow": {
      const site = { origin: parseSite(command.site).origin, level: command.level };
      const index = allowed.findIndex(({ origin }) => origin === site.origin);
      if (index < 0 || site.level === "control") checkGrantable(site.origin, grants);
      grants.log("allow_site", site);
      await grants.update({ allowed: index < 0 ? [...allowed, site] : allowed.with(index, site) });
      return index >= 0 && allTabs === "control" && site.level === "read" ? sayIfOutweighed() : undefined;
    }
    case "disallow":
      grants.log("remove_site", { origin: command.site });
      await grants.update({ allowed: allowed.filter(({ origin }) => origin !== command.site) });
      return sayIfOutweighed();
    case "block": {
      const host = blockedHost(command.site);
      grants.log("block_site", { origin: host });
      return grants.update({ blocked: [...new Set([...blocked, host])] });
    }
    case "unblock":
      grants.log("unblock_site", { origin: command.site });
      return grants.update({ blocked: blocked.filter((site) => site !== command.site) });
    case "answer":
      return answer(command, parts);
    case "take_back": {
      const { agent, tabId, origin, level } = command.grant;
      return grants.takeBack(
        (each) => each.agent.id === agent.id && each.tabId === tabId && each.origin === origin && each.level === level,
      );
    }
    case "resume_tab":
      return grants.resumeTab(command.tab);
    case "resume_agent":
      return grants.resumeAgent(command.stop);
  }
}
