import { PillionError } from "../../contract/errors.ts";
import { limits } from "../../contract/limits.ts";
import { checkScope } from "../access/callers.ts";
import type { Handlers } from "./handler.ts";
import { inspectFor } from "./inspection.ts";

const dayMs = 86_400_000;

export const captureHandlers: Handlers<
  "start_capture" | "list_captures" | "get_capture" | "stop_capture" | "delete_capture" | "prune_captures"
> = {
  start_capture: (input, { bridge, caller }) => bridge.recordings.start(input, caller),

  list_captures({ limit, offset }, { bridge, caller }) {
    const { open: all, closed } = bridge.recordings.visibleTo(caller);
    const names = new Map(bridge.callers.all().map(({ id, name }) => [id, name]));
    const nameOf = (owner: string): string | undefined =>
      caller.scope !== "session" || owner === "session" ? undefined : (names.get(owner) ?? "A revoked token");
    const unreadable = Array.from(bridge.captures.unreadable, ([id, reason]) => ({ id, reason }));
    return {
      captures: all.slice(offset, offset + limit).map(({ info, owner }) => ({ ...info, owner: nameOf(owner) })),
      total: all.length,
      closed: closed || undefined,
      ...(unreadable.length > 0 && { unreadable }),
    };
  },

  async get_capture({ capture }, { bridge, caller }) {
    return (await bridge.recordings.caughtUp(capture, caller)).info;
  },

  async stop_capture({ capture: id, timeoutMs }, { bridge, caller }) {
    const capture = bridge.recordings.findToChange(id, caller);
    await inspectFor(capture, 0, { bridge, caller });
    await bridge.recordings.stop(capture, timeoutMs);
    return capture.info;
  },

  async delete_capture({ capture: id }, { bridge, caller }) {
    if (bridge.captures.unreadable.has(id)) {
      checkScope(caller, "control");
      return bridge.captures.delete([id]);
    }
    const capture = bridge.recordings.findToDelete(id, caller);
    await bridge.recordings.stop(capture, limits.timeoutMs);
    return bridge.captures.delete([capture.info.id]);
  },

  prune_captures({ olderThanDays, keep, all, everyone }, { bridge, caller }) {
    if (everyone) checkScope(caller, "session");
    if (all === (olderThanDays !== undefined || keep !== undefined)) {
      throw new PillionError(
        "invalid_request",
        all ? '"all" cannot be combined with a rule.' : "Nothing says which captures to delete.",
        "Give `olderThanDays` or `keep`, or else `all`. The flags are --older-than-days, --keep and --all.",
      );
    }
    const before = Date.now() - (olderThanDays ?? 0) * dayMs;
    const doomed = bridge.captures
      .all()
      .filter(({ owner, info }) => (everyone || owner === caller.id) && info.state === "stopped")
      .slice(keep ?? 0)
      .filter(({ storedAt }) => Date.parse(storedAt) <= before);
    const deleted = bridge.captures.delete(doomed.map(({ info }) => info.id));
    const left = bridge.captures.all();
    const others = everyone ? 0 : left.filter(({ owner }) => owner !== caller.id).length;
    const running = left.filter(({ info }) => info.state !== "stopped").length;
    const unreadable = bridge.captures.unreadable.size;
    const hints = [
      others > 0 && `Other tokens made ${others}: with the session token, --everyone (\`everyone\`) covers those too.`,
      running > 0 && `Still recording: ${running}. Prune deletes only stopped ones.`,
      unreadable > 0 && `Unreadable: ${unreadable}. Delete those by id, with \`pillion capture delete\`.`,
    ];
    return { ...deleted, left: bridge.captures.count(), hint: hints.filter(Boolean).join(" ") || undefined };
  },
};
