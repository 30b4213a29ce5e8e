import { PillionError } from "../../api/contract/errors.ts";
import type { Level } from "../../api/contract/fields.ts";
import { popupUser } from "../../api/contract/link/errands.ts";
import { askHint, type Forbidden, forbiddenRefusal, notShared, type Places, siteOf } from "./reach.ts";

/** An agent is the token that it calls with. */
export interface Holder {
  id: string;
  name: string;
}

export interface AllowedSite {
  origin: string;
  level: Level;
}

/** A tab that the user shared on one origin, or that an agent opened. */
export interface Share {
  tabId: number;
  /** Absent for a tab that was blank, and for one that an agent opened. */
  origin?: string | undefined;
  level: Level;
  /** An agent opened it, so it has only the level of the site that it is on. */
  opened?: true;
}

/** What the user gave one agent at its request: a tab while it is on that origin or, with no tab, the site. */
export interface AgentGrant extends AllowedSite {
  agent: Holder;
  tabId?: number | undefined;
}

/** The user stopped this agent on this site. */
export interface Stop {
  agent: Holder;
  origin: string;
}

/** All that decides what an agent may do. Grants add up, and a block or a stop outweighs them all. */
export interface GrantRules extends Forbidden {
  allTabs: Level | null;
  allowed: readonly AllowedSite[];
  shares: readonly Share[];
  agentGrants: readonly AgentGrant[];
  stops: readonly Stop[];
  /** Tabs in which the user said stop. They are out of every agent's reach. */
  stoppedTabs: readonly number[];
  /** The tab in which the user is recording a bug. That is read for `popupUser`, and nothing for any agent. */
  recordedTab?: number | undefined;
}

type MaybeLevel = Level | null | undefined;

function highest(...levels: MaybeLevel[]): Level | undefined {
  return levels.includes("control") ? "control" : levels.includes("read") ? "read" : undefined;
}

function lower(one: Level | undefined, other: Level | undefined): Level | undefined {
  return one && other && (one === other ? one : "read");
}

const highestOf = (grants: readonly { level: Level }[]): Level | undefined =>
  highest(...grants.map(({ level }) => level));
const originOf = (url: string): string | undefined => siteOf(url)?.origin;

// Throughout, no `agentId` asks what any agent may do, and an id that no token has asks what every agent may.
function grantsOf({ agentGrants }: GrantRules, agentId: string | undefined): readonly AgentGrant[] {
  return agentId ? agentGrants.filter(({ agent }) => agent.id === agentId) : agentGrants;
}

function recordingLevel(tabId: number | null, { recordedTab }: GrantRules, agentId?: string): MaybeLevel {
  return tabId === recordedTab && (!agentId || agentId === popupUser.id) ? "read" : undefined;
}

/** The grants that name a site: those that let a shared tab go there, and an agent with control open it. */
function siteGrants(rules: GrantRules, agentId: string | undefined): { origin?: string | undefined; level: Level }[] {
  return [
    ...rules.allowed,
    ...rules.shares.filter(({ opened }) => !opened),
    ...grantsOf(rules, agentId).filter(({ tabId }) => tabId === undefined),
  ];
}

/** A blank page is no site's, so it has the highest level of any. */
function namedLevel(url: string, rules: GrantRules, agentId: string | undefined): Level | undefined {
  const grants = siteGrants(rules, agentId);
  if (url === "about:blank") return highestOf(grants);
  const wanted = originOf(url);
  return wanted ? highestOf(grants.filter(({ origin }) => origin === wanted)) : undefined;
}

function grantedLevel(tabId: number | null, places: Places, rules: GrantRules, agentId?: string): Level | undefined {
  if (rules.allTabs === "control") return "control";
  const [top = "", ...frames] = places;
  const origin = originOf(top);
  let level = namedLevel(top, rules, agentId);
  if (tabId !== null) {
    const shares = rules.shares.filter((share) => share.tabId === tabId);
    const here = shares.find((share) => origin && share.origin === origin);
    const asked = grantsOf(rules, agentId).filter((grant) => grant.tabId === tabId && grant.origin === origin);
    level = highest(here?.level ?? lower(highestOf(shares), level), highestOf(asked));
  }
  // Framing a site that is granted only to read must not give control of it.
  const framesReadOnlySite = (url: string): boolean =>
    ![origin, undefined].includes(originOf(url)) && namedLevel(url, rules, agentId) === "read";
  if (level === "control" && frames.some(framesReadOnlySite)) return "read";
  return highest(level, rules.allTabs, recordingLevel(tabId, rules, agentId));
}

function isStopped(places: Places, { stops }: GrantRules, agentId: string | undefined): boolean {
  return stops.some(({ agent, origin }) => agent.id === agentId && places.some((url) => originOf(url) === origin));
}

/** The highest level that an agent has in a tab on any site or, with no tab, anywhere. */
export function highestLevel(tabId: number | null, rules: GrantRules, agentId?: string): Level | undefined {
  if (tabId === null)
    return highest(rules.allTabs, highestOf([...siteGrants(rules, agentId), ...grantsOf(rules, agentId)]));
  if (rules.stoppedTabs.includes(tabId)) return undefined;
  const grants = [...rules.shares, ...grantsOf(rules, agentId)];
  return highest(
    rules.allTabs,
    highestOf(grants.filter((grant) => grant.tabId === tabId)),
    recordingLevel(tabId, rules, agentId),
  );
}

/** Why a tab is out of reach, whatever site it is on. */
export function tabRefusal(tabId: number, rules: GrantRules, agentId?: string): PillionError | undefined {
  if (highestLevel(tabId, rules, agentId)) return undefined;
  if (!rules.stoppedTabs.includes(tabId)) return notShared();
  return new PillionError(
    "stopped_by_user",
    "The user stopped pillion in that tab.",
    "Leave it alone, unless the user shares it again.",
  );
}

/** Why an agent may not even ask for these places. */
export function standingRefusal(places: Places, rules: GrantRules, agentId?: string): PillionError | undefined {
  const forbidden = forbiddenRefusal(places, rules);
  if (forbidden || !isStopped(places, rules, agentId)) return forbidden;
  return new PillionError(
    "stopped_by_user",
    "The user stopped you on that site.",
    "Leave it alone. Only the user can undo that, in pillion's popup.",
  );
}

/** The level in a document of a tab or, with no tab, in a new tab that an agent opens there. */
export function levelAt(tabId: number | null, places: Places, rules: GrantRules, agentId?: string): Level | undefined {
  if (tabId !== null && rules.stoppedTabs.includes(tabId)) return undefined;
  return standingRefusal(places, rules, agentId) ? undefined : grantedLevel(tabId, places, rules, agentId);
}

export function readOnly(message: string, hint: string): PillionError {
  return new PillionError("read_only", `${message}, and this needs control.`, hint);
}

/** Why `levelAt` is less than is needed. The message never names a site: that would give away where the user is. */
export function refusal(
  tabId: number | null,
  places: Places,
  needs: Level,
  rules: GrantRules,
  agentId?: string,
): PillionError | undefined {
  const level = levelAt(tabId, places, rules, agentId);
  if (level === "control" || level === needs) return undefined;
  if (level && (tabId === null || levelAt(tabId, places.slice(0, 1), rules, agentId) === "control"))
    return readOnly("The user has granted only reading of that site", askHint("site"));
  if (level)
    return readOnly(
      "The user has granted only reading of that tab",
      `${askHint("control")} Text, elements and plain captures need only read.`,
    );
  return (
    (tabId === null ? undefined : tabRefusal(tabId, rules, agentId)) ??
    standingRefusal(places, rules, agentId) ??
    (tabId === null
      ? new PillionError("site_not_allowed", "The user has not shared or allowed that site.", askHint("site"))
      : new PillionError("site_not_allowed", "That tab is on a site where the user has not shared it.", askHint("tab")))
  );
}

/** Why an agent may not send a tab that it controls to a URL. */
export function navigationRefusal(
  tabId: number,
  url: string,
  rules: GrantRules,
  agentId?: string,
): PillionError | undefined {
  if (url === "about:blank" || levelAt(tabId, [url], rules, agentId) === "control") return undefined;
  const inNewTab = refusal(null, [url], "control", rules, agentId);
  if (!inNewTab) return readOnly("That tab is not yours to control on that site", "Open the URL with open_tab.");
  const staysOut = highestLevel(tabId, { ...rules, agentGrants: [] }) !== "control";
  const canAsk = !standingRefusal([url], rules, agentId);
  return staysOut && canAsk
    ? new PillionError(inNewTab.code, inNewTab.message, `${inNewTab.hint} Then open it with open_tab.`)
    : inNewTab;
}
