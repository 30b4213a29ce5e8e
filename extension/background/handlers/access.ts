import { PillionError } from "../../../api/contract/errors.ts";
import { parseSite } from "../../../api/contract/sites.ts";
import { placeRefusal } from "../../rules/reach.ts";
import type { AccessRequests } from "../grants/access-requests.ts";
import type { Grants } from "../grants/grants.ts";
import type { Tabs } from "../tabs/tabs.ts";
import type { Handlers } from "./handler.ts";

interface Parts {
  grants: Grants;
  tabs: Tabs;
  accessRequests: AccessRequests;
}

export const accessHandlers = ({ grants, tabs, accessRequests }: Parts): Handlers<"request_access"> => ({
  async request_access({ want, site: typed, reason }, call) {
    const site = typed === undefined ? undefined : parseSite(typed).origin;
    const never = site && placeRefusal([site], { ...grants.rules, reach: "all" });
    if (never) throw never;
    if (want === "control" ? grants.settings.level === "control" : site && !placeRefusal([site], grants.rules))
      return { granted: true };
    call.waitingFor = {
      what: "The user did not answer",
      hint: "Ask them to open pillion's popup, and ask again with a longer `timeoutMs`.",
    };
    const { yes, tabId } = await accessRequests.ask({ want, site, reason }, call);
    if (!yes)
      throw new PillionError("denied", "The user said no.", "Do without it, and do not ask again unless they say so.");
    return {
      granted: true,
      tab: tabId === undefined ? undefined : tabs.describe(await tabs.get(tabId), await tabs.front()),
    };
  },
});
