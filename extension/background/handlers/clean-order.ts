import { PillionError } from "../../../api/contract/errors.ts";
import { findSecrets } from "../../../api/contract/redaction/find-secrets.ts";
import { hostIn } from "../../rules/hosts.ts";
import { type DocumentParts, topOf } from "../documents/documents.ts";
import type { Secrets } from "../secrets/secrets.ts";
import type { Handlers } from "./handler.ts";

export const cleanOrderHandlers = ({
  tabs,
  grants,
  documents,
  secrets,
}: DocumentParts & { secrets: Secrets }): Handlers<"clean_order"> => ({
  async clean_order(_, call) {
    const { id, url } = await tabs.page(call.tabId, call);
    if (!/^https?:/.test(url))
      throw new PillionError("unsupported", "The tab shows no web page to load again.", "Diagnose without `against`.");
    // A page's secrets become known when its document is entered. An error page has none.
    await documents.ask(topOf(id), "pageInfo", {}, call).catch(() => {});
    const { allTabs, allowed, shares, agentGrants, blocked, stops } = grants.rules;
    const named = [...allowed, ...shares, ...agentGrants].flatMap(({ origin }) => origin ?? []);
    const stopped = stops.filter(({ agent }) => agent.id === call.agent.id).map(({ origin }) => hostIn(origin));
    const spans = findSecrets(url, "url", await secrets.knownTo(call, "drafts"));
    return {
      tab: tabs.idOf(id),
      realUrl: url,
      url,
      hiddenParts: spans.map(({ from, to }) => url.slice(from, to)),
      blocked: [...blocked, ...(allTabs ? stopped : [])],
      origins: allTabs ? null : [...new Set(named)].filter((origin) => grants.reaches(id, [origin], call.agent.id)),
      isFirefox: location.protocol === "moz-extension:",
    };
  },
});
