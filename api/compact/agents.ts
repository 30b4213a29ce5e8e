import type { agentOperations, TokenInfo } from "../contract/operations/agents.ts";
import { listEnd } from "./omissions.ts";
import { tabLine } from "./tabs.ts";
import { lines, words } from "./words.ts";
import type { Writers } from "./writers.ts";

const tokenLine = ({ id, name, scope, expiresAt }: TokenInfo) =>
  words(id, JSON.stringify(name), scope, expiresAt && `until ${expiresAt}`);

export const agentWriters: Writers<keyof typeof agentOperations> = {
  request_access: ({ tab }) => words("Granted.", tab && tabLine(tab)),
  list_activity: ({ activity, total, dropped, unsaved }, input) =>
    lines(
      ...activity.map(({ time, agent, operation, tab, site, detail, outcome, count }) =>
        words(
          new Date(time).toISOString(),
          JSON.stringify(agent),
          operation,
          tab,
          site,
          detail && JSON.stringify(detail),
          outcome,
          count > 1 && `x${count}`,
        ),
      ),
      listEnd(activity.length, total, input, "call"),
      dropped && `[${dropped} older ones are no longer kept]`,
      unsaved && `[the newest are not on disk: ${unsaved}]`,
    ),
  create_token: ({ token, ...info }) => lines(tokenLine(info), token, "[the token is shown only this once]"),
  list_tokens: ({ tokens }) => lines(...tokens.map(tokenLine)) || "No named tokens.",
  revoke_token: ({ revoked }) => `Revoked ${revoked}.`,
};
