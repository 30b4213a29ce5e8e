import { PillionError } from "../../../api/contract/errors.ts";
import { parseSite } from "../../../api/contract/sites.ts";
import type { AccessRequest } from "../../popup/protocol.ts";
import { standingRefusal } from "../../rules/levels.ts";
import { askHint, isWebPage, siteOf } from "../../rules/reach.ts";
import type { AccessRequests } from "../grants/access-requests.ts";
import type { Grants } from "../grants/grants.ts";
import type { Call } from "../lifetime/call.ts";
import type { Tabs } from "../tabs/tabs.ts";
import type { Handlers } from "./handler.ts";

interface Parts {
  grants: Grants;
  tabs: Tabs;
  accessRequests: AccessRequests;
}

/** What to ask the user, or nothing if the agent has it already. */
type Asked = Pick<AccessRequest, "level" | "site" | "tabId"> | undefined;

function forSite(typed: string, { agent }: Call, { grants }: Parts): Asked {
  const site = parseSite(typed).origin;
  const never = standingRefusal([site], grants.rules, agent.id);
  if (never) throw never;
  const level = agent.scope === "read" ? "read" : "control";
  return [level, "control"].includes(grants.levelAt(null, [site], agent.id) ?? "") ? undefined : { level, site };
}

async function forControl(call: Call, { grants, tabs }: Parts): Promise<Asked> {
  if (call.tabId < 0) {
    const [only, ...more] = (await tabs.all()).filter((tab) => tabs.inReach(tab, call.agent.id));
    call.tabId = only && more.length === 0 ? only.id : await tabs.resolve("active", call.agent.id);
    call.place = { tab: tabs.idOf(call.tabId) };
  }
  const { id: tabId, url } = await tabs.get(call.tabId, call);
  if (grants.levelAt(tabId, [url], call.agent.id) === "control") return undefined;
  const site = isWebPage(url) ? siteOf(url)?.origin : undefined;
  if (!site) throw new PillionError("page_restricted", "That tab shows no web site to control.", askHint("site"));
  return { level: "control", site, tabId };
}

export const accessHandlers = (parts: Parts): Handlers<"request_access"> => ({
  async request_access({ want, site = "", reason }, call) {
    const { tabs, accessRequests } = parts;
    let asked: Asked = { level: "read" };
    if (want === "site") asked = forSite(site, call, parts);
    else if (want === "control") asked = await forControl(call, parts);
    call.waitingFor = {
      what: "The user did not answer",
      hint: "Ask them to open pillion's popup, and ask again with a longer `timeoutMs`.",
    };
    const answer = asked
      ? await accessRequests.ask({ want, reason, ...asked }, call)
      : { tabId: want === "control" ? call.tabId : undefined };
    if (answer instanceof PillionError) throw answer;
    if (answer.tabId === undefined) return { granted: true };
    return { granted: true, tab: await tabs.describeFor(answer.tabId, call) };
  },
});
