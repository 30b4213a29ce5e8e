import { PillionError } from "../../../api/contract/errors.ts";
import { randomId } from "../../../api/contract/link/proof.ts";
import type { PatchInfo } from "../../../api/contract/operations/patches.ts";
import { clip } from "../../../api/contract/paging.ts";
import { isBlocked, isBridge } from "../../rules/reach.ts";
import { redact, redactHeader } from "../../rules/redact.ts";
import type { Context, Handlers } from "../context.ts";
import type { Patch } from "../patches/patches.ts";

const shownChars = 500;

function describe({ id, tabId, rule, hits, missed, notes }: Patch, { tabs, platform }: Context): PatchInfo {
  const shown = (body: string | undefined): string | undefined => body && clip(redact(body), shownChars);
  const limits = [...platform.patchLimits(rule), ...notes];
  return {
    ...{ id, tab: tabs.idOf(tabId), ...rule, hits, missed: missed || undefined },
    redirectUrl: rule.redirectUrl && redact(rule.redirectUrl),
    headers: rule.headers?.map(redactHeader),
    requestHeaders: rule.requestHeaders?.map(redactHeader),
    body: shown(rule.body),
    requestBody: shown(rule.requestBody),
    bodiesCut: [rule.body, rule.requestBody].some((body) => (body?.length ?? 0) > shownChars) || undefined,
    limits: limits.length > 0 ? limits : undefined,
  };
}

export const patchHandlers: Handlers<"add_patch" | "patches" | "unpatch"> = {
  async add_patch({ tab, timeoutMs: _, ...rule }, call, context) {
    const { tabs, grants, patches } = context;
    const { id: tabId } = await tabs.page(await tabs.resolve(tab));
    rule.redirectUrl &&= new URL(rule.redirectUrl).href;
    if (
      rule.redirectUrl &&
      (isBlocked(rule.redirectUrl, grants.rules.blocked) || isBridge(rule.redirectUrl, grants.rules.bridge))
    ) {
      throw new PillionError(
        "site_not_allowed",
        '"redirectUrl" is on a blocked site, or is the bridge.',
        "Redirect elsewhere, or use `respond`.",
      );
    }
    return describe(await patches.add(`${grants.browserId}p${randomId(4)}`, tabId, rule, call), context);
  },

  async patches(_, __, context) {
    return { patches: context.patches.all().map((patch) => describe(patch, context)) };
  },

  async unpatch({ id }, call, { patches }) {
    const removed = await patches.remove((patch) =>
      id === undefined ? patch.owner === call.agent.id : patch.id === id,
    );
    return { removed: removed.map((patch) => patch.id) };
  },
};
