import type { AccessRequest, PopupState, Refused, ShownTab } from "./protocol.ts";

export function connectionOf({ paired, on, connected }: PopupState): [state: string, words: string] {
  if (!paired) return ["off", "Not paired"];
  if (!on) return ["off", "Off"];
  return connected ? ["connected", "Connected"] : ["waiting", "Not connected"];
}

export const clock = (time: number): string => new Date(time).toLocaleTimeString([], { timeStyle: "short" });
const dayAndTime = (time: number): string =>
  new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** Agents that call with the session token cannot be told apart, so what one is given, all have. */
export function holderOf({ id, name }: AccessRequest["agent"]): string {
  return id === "session" ? "Every agent with the session token" : name;
}

function standingOf({ blocked, stopped, level, requested }: ShownTab, on: boolean): string {
  if (blocked) return "blocked";
  if (stopped) return "stopped by you";
  if (!level) return requested ? "only as you allowed on request" : "out of reach";
  if (!on) return `to ${level}, once switched on`;
  return `in reach, to ${level}${requested ? " (control on request)" : ""}`;
}

export function siteLine(tab: ShownTab | undefined, { on }: PopupState): string {
  if (!tab?.origin && !tab?.level) return "Only web pages outside private windows can be shared";
  return `${tab.origin ?? "No web site"} · ${standingOf(tab, on)}`;
}

/** What a yes to this request would give, and to whom. */
export function requestOf(
  { agent, want, site, level, title }: PopupState["questions"][0],
  { front }: PopupState,
): string {
  const asks = {
    control: `asks to act as you in the tab “${title}”, until it leaves ${site}.`,
    site:
      level === "control"
        ? `asks to open ${site} and act as you there.`
        : `asks to read shared tabs while they are on ${site}.`,
    tab: `asks to read a tab. This one is on ${front?.origin ?? "no site that can be shared"}.`,
  }[want];
  return agent.id === "session" ? `${asks} ${holderOf(agent)} would get that too.` : asks;
}

export function keptLine({ connected, keptAt }: PopupState): string {
  if (connected) return "";
  return keptAt
    ? `This is a copy from ${dayAndTime(keptAt)}.`
    : "The bridge has not been reached, so this is not known.";
}

export function storedLine(state: PopupState): string {
  const count = state.overview.storedCaptures;
  if (!count) return "";
  const remain = count === 1 ? "1 capture remains" : `${count} captures remain`;
  const asOf = !state.connected && state.keptAt ? `, as of ${dayAndTime(state.keptAt)}` : "";
  return `${remain} on disk${asOf}. The session token can read ${count === 1 ? "it" : "them"}, even while this is off.`;
}

export function whyRefused({ code, site, at }: Refused): string {
  const reason =
    code === "read_only"
      ? "It needs Control, and the agent had only Read."
      : code === "tab_not_shared"
        ? "That tab was not shared with the agent."
        : `${site ?? "The tab's site"} was blocked, or not shared or allowed.`;
  return `${clock(at)} · ${reason}`;
}
