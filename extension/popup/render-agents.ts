import { setRows, setText, show } from "./dom.ts";
import type { AccessRequest, PopupState, Send } from "./protocol.ts";

const clock = (time: number): string => new Date(time).toLocaleTimeString([], { timeStyle: "short" });

function asking(
  { agent, want, site }: AccessRequest,
  { front }: PopupState,
): { name: string; wants: string; yes: string } {
  if (want === "control") return { name: agent, wants: "asks to act as you in the tabs in reach.", yes: "Allow" };
  if (want === "site") return { name: agent, wants: `asks for ${site}.`, yes: "Allow" };
  return { name: agent, wants: `asks for a tab. This one is on ${front?.origin ?? "no web site"}.`, yes: "Share it" };
}

/** Who is asking for what, who holds a token, and who did what. */
export function renderAgents(state: PopupState, send: Send): void {
  const { questions, tokens, activity, front, patches } = state;
  show("questions-section", questions.length > 0);
  setRows(
    "questions",
    questions.map((question) => {
      const { name, wants, yes } = asking(question, state);
      const answer = (granted: boolean) => () =>
        send({ do: "answer", id: question.id, yes: granted, tab: front?.id ?? -1, origin: front?.origin ?? "" });
      return {
        key: `${question.id} ${front?.id}`,
        ...{ name, detail: wants, quote: question.reason },
        buttons: [
          { label: "Deny", press: answer(false) },
          { label: yes, press: answer(true) },
        ],
      };
    }),
  );
  show("patches-section", patches.length > 0);
  setRows(
    "patches",
    patches.map(({ id, title, what }) => ({
      key: id,
      name: title,
      detail: what,
      buttons: [{ label: "Remove", press: () => send({ do: "unpatch", id }) }],
    })),
  );
  setText("tokens-count", String(tokens.length));
  setRows(
    "tokens",
    tokens.map(({ id, name, scope, expiresAt }) => ({
      key: id,
      name,
      detail: [
        scope,
        expiresAt &&
          `${Date.parse(expiresAt) < Date.now() ? "expired" : "until"} ${new Date(expiresAt).toLocaleDateString()}`,
      ]
        .filter(Boolean)
        .join(" · "),
      buttons: [{ label: "Revoke", press: () => send({ do: "revoke", id }) }],
    })),
  );
  setRows(
    "activity",
    activity.map(({ time, agent, operation, site, outcome, count }) => ({
      name: `${agent}: ${operation.replaceAll("_", " ")}${count > 1 ? ` ×${count}` : ""}`,
      detail: [clock(time), site, outcome !== "ok" && outcome.replaceAll("_", " ")].filter(Boolean).join(" · "),
      buttons: [],
    })),
  );
}
