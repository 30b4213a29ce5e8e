import type { Handlers } from "./handler.ts";

export const agentHandlers: Handlers<"list_activity" | "create_token" | "list_tokens" | "revoke_token"> = {
  async list_activity({ limit, offset }, { bridge, caller }) {
    await bridge.activity.save();
    const visible = bridge.activity
      .newestFirst()
      .filter(({ token }) => caller.scope === "session" || token === caller.id);
    return {
      activity: visible.slice(offset, offset + limit),
      total: visible.length,
      dropped: bridge.activity.dropped || undefined,
      unsaved: bridge.activity.unsaved,
    };
  },

  create_token({ name, scope, expiresInDays }, { bridge, particulars }) {
    particulars.detail = `${scope} for ${name}`;
    const created = bridge.callers.create(name, scope, expiresInDays);
    bridge.announce(
      `Made the ${scope} token ${JSON.stringify(name)}. If that was not you: pillion tokens revoke ${created.id}`,
    );
    return created;
  },

  list_tokens(_, { bridge }) {
    const tokens = bridge.callers.all();
    return { tokens, total: tokens.length };
  },

  revoke_token({ id }, { bridge, particulars }) {
    particulars.detail = bridge.callers.all().find((token) => token.id === id)?.name;
    bridge.callers.revoke(id);
    return { revoked: id };
  },
};
