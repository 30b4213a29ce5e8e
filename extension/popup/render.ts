import { curlLine } from "../../api/contract/terminal-text.ts";
import { byId, setRows, setText, show } from "./dom.ts";
import type { Command, PopupState, Send } from "./protocol.ts";
import { renderAgents } from "./render-agents.ts";
import { renderWallet } from "./render-wallet.ts";
import { connectionOf, meaningOf, siteLine, summaryOf, whyRefused } from "./wording.ts";

export function bridgeUrl({ port }: PopupState): string {
  return `http://127.0.0.1:${port}`;
}

export function render(state: PopupState, send: Send): void {
  const [connection, words] = connectionOf(state);
  byId("state").dataset.state = connection;
  setText("state", words);
  setText("problem", state.problem ?? "");
  show("problem", state.on && state.problem !== undefined);
  show("switch-label", state.paired);
  byId("switch").checked = state.on;
  byId("switch").ariaChecked = String(state.on);
  show("pairing", state.needsPairing);
  show("question", state.asking && !state.needsPairing);
  show("main", state.paired && !state.asking);
  // A default value, so that it does not replace what the user is typing.
  for (const id of ["port", "pair-port"]) byId(id).defaultValue = String(state.port);

  renderFrontTab(state, send);
  renderLists(state, send);
  renderAgents(state, send);
  renderWallet(state, send);
  renderSession(state);
  setText("summary", summaryOf(state));
  setText("meaning", meaningOf(state));
  for (const radio of document.querySelectorAll<HTMLInputElement>("[type=radio]")) {
    radio.checked = radio.value === state[radio.name as "level" | "reach"];
  }
}

function renderFrontTab({ front, shared, reach }: PopupState, send: Send): void {
  for (const place of ["front", "question"]) {
    setText(`${place}-title`, front?.title ?? "No tab");
    setText(`${place}-site`, siteLine(front));
  }
  const tab = front?.id ?? -1;
  const origin = front?.origin ?? "";
  const sharing = shared.some(({ id, inReach }) => id === tab && inReach);
  for (const id of ["share", "share-read", "share-control"]) byId(id).disabled = !origin || front?.blocked === true;
  show("share", reach === "shared" || front?.stopped === true);
  setText("share", sharing ? "Stop sharing" : "Share this tab");
  byId("share").className = sharing ? "" : "primary";
  byId("share").onclick = () => send(sharing ? { do: "unshare", tab } : { do: "share", tab, origin });
  for (const level of ["read", "control"] as const)
    byId(`share-${level}`).onclick = () => send({ do: "share", tab, origin, level });
}

function renderLists(state: PopupState, send: Send): void {
  const button = (label: string, command: Command) => [{ label, press: () => send(command) }];
  setRows(
    "shared",
    state.shared.map((tab) => ({
      key: tab.id,
      name: tab.title,
      detail: siteLine(tab),
      buttons: button("Remove", { do: "unshare", tab: tab.id }),
    })),
  );
  for (const [list, undo] of [
    ["allowed", "disallow"],
    ["blocked", "unblock"],
  ] as const) {
    setRows(
      list,
      state[list].map((site) => ({ name: site, buttons: button("Remove", { do: undo, site }) })),
    );
  }
  for (const list of ["shared", "allowed", "blocked"] as const) setText(`${list}-count`, String(state[list].length));
  setRows(
    "captures",
    state.captures.map(({ id, title, paused, secrets }) => ({
      name: title,
      detail: [id, paused && "paused", secrets && "keeps secrets"].filter(Boolean).join(" · "),
      buttons: button("Stop", { do: "stop", capture: id }),
    })),
  );
  setRows(
    "refusals",
    state.refusals.map((refused) => ({ name: refused.action, detail: whyRefused(refused), buttons: [] })),
  );
  for (const list of ["captures", "refusals"] as const) show(`${list}-section`, state[list].length > 0);
}

function renderSession(state: PopupState): void {
  const { token = "" } = state;
  show("session", token !== "");
  byId("token").value = token;
  byId("curl").value = curlLine(bridgeUrl(state), byId("token").type === "text" ? token : "••••••");
  byId<HTMLAnchorElement>("docs").href = `${bridgeUrl(state)}/docs`;
}
