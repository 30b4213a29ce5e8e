import { say, setRows, setText, show } from "./dom.ts";
import type { PopupState, Send } from "./protocol.ts";
import { clock, holderOf, keptLine, requestOf } from "./wording.ts";

const spaced = (name: string): string => name.replaceAll("_", " ");

/** Who is asking for what, who was given it, and who was stopped. */
export function renderAgents(state: PopupState, send: Send): void {
  const { questions, agentGrants, stops, front } = state;
  setRows(
    "questions",
    questions.map((question) => {
      const { id, agent, want, reason } = question;
      const [tab, origin] = [front?.id ?? -1, front?.origin ?? ""];
      const answer = (yes: boolean) => () => send({ do: "answer", id, yes, tab, origin });
      return {
        key: want === "tab" ? `${id} ${tab} ${origin}` : id,
        ...{ name: agent.name, detail: requestOf(question, state), quote: reason },
        buttons: [
          { label: "Deny", press: answer(false) },
          { label: want === "tab" ? "Share it" : "Allow", press: answer(true) },
        ],
      };
    }),
  );
  setRows(
    "agentGrants",
    agentGrants.map(({ title, ...grant }) => ({
      key: JSON.stringify(grant),
      name: holderOf(grant.agent),
      detail: `To ${grant.level} ${grant.tabId === undefined ? "" : `the tab “${title}” on `}${grant.origin}`,
      buttons: [{ label: "Take back", press: () => send({ do: "take_back", grant }) }],
    })),
  );
  setRows(
    "stops",
    stops.map((stop) => ({
      key: JSON.stringify(stop),
      name: holderOf(stop.agent),
      detail: `Kept off ${stop.origin}`,
      buttons: [{ label: "Undo", press: () => send({ do: "resume_agent", stop }) }],
    })),
  );
  for (const list of ["questions", "agentGrants", "stops"] as const) show(`${list}-section`, state[list].length > 0);
  renderOverview(state, send);
}

/** Who holds a token, and who did what. */
function renderOverview(state: PopupState, send: Send): void {
  const { tokens, activity, activityUnsaved } = state.overview;
  say("tokens-kept", keptLine(state));
  say("activity-kept", [keptLine(state), activityUnsaved].filter(Boolean).join(" "));
  setText("tokens-count", state.connected || state.keptAt ? String(tokens.length) : "");
  setRows(
    "tokens",
    tokens.map(({ id, name, scope, expiresAt }) => {
      if (state.revoking.includes(id))
        return { key: id, name, detail: "To be revoked when the bridge is next reachable" };
      const ends =
        expiresAt &&
        `${Date.parse(expiresAt) < Date.now() ? "expired" : "until"} ${new Date(expiresAt).toLocaleDateString()}`;
      return {
        ...{ key: id, name, detail: [scope, ends].filter(Boolean).join(" · ") },
        buttons: [{ label: "Revoke", press: () => send({ do: "revoke", id }) }],
      };
    }),
  );
  setRows(
    "activity",
    activity.map(({ time, agent, operation, site, outcome, count, detail }) => ({
      key: String(time),
      name: `${agent}: ${spaced(operation)}${count > 1 ? ` ×${count}` : ""}`,
      detail: [clock(time), detail, site, outcome !== "ok" && spaced(outcome)].filter(Boolean).join(" · "),
    })),
  );
}
