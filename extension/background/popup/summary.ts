import { type GrantRules, levelAt } from "../../rules/levels.ts";

/** No token has this id, so what it may do is what every agent may. */
export const everyAgent: string = "*";

interface Situation {
  on: boolean;
  connected: boolean;
  rules: GrantRules;
  /** The tabs outside private windows. */
  tabs: readonly { id: number; url: string }[];
}

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** What every agent may do, as the words after "agents can". */
function abilities({ rules, tabs }: Situation): string[] {
  if (rules.allTabs === "control") return ["read and control every tab", "open any site"];
  const levels = tabs.flatMap(({ id, url }) => levelAt(id, [url], rules, everyAgent) ?? []);
  const controlled = levels.filter((level) => level === "control").length;
  const origins = new Set([...rules.allowed, ...rules.shares].flatMap(({ origin }) => origin ?? []));
  const sites = [...origins].filter((origin) => levelAt(null, [origin], rules, everyAgent) === "control");
  const said: string[] = [];
  if (!rules.allTabs && controlled > 0 && controlled === levels.length)
    said.push(`read and control ${counted(controlled, "tab")}`);
  else if (rules.allTabs || levels.length > 0) {
    const some = controlled > 0 ? ` and control ${controlled} of them` : "";
    said.push(`read ${rules.allTabs ? "every tab" : counted(levels.length, "tab")}${some}`);
  }
  if (sites.length > 0) said.push(`open and control ${sites.length === 1 ? sites[0] : counted(sites.length, "site")}`);
  return said;
}

/** The popup's account of all the grants, in a few sentences. */
export function summaryOf(situation: Situation): string {
  const { on, connected, rules } = situation;
  if (!on) return "Switched off. Agents can see no tab.";
  const [first, second] = abilities(situation);
  const hasRequests = rules.agentGrants.length > 0;
  if (!first && hasRequests) return "Agents have only what you allowed at their request.";
  if (!first)
    return rules.shares.length > 0 ? "No shared tab is in reach now." : "Agents can see no tab until you share one.";
  return [
    `${connected ? "Agents can" : "Once connected, agents can"} ${first}.`,
    second && `They can also ${second}.`,
    hasRequests && "What you allowed at their request counts too.",
    rules.allTabs && "Private windows and blocked sites stay out.",
    rules.stops.length + rules.stoppedTabs.length > 0 && "What you stopped stays stopped.",
  ]
    .filter(Boolean)
    .join(" ");
}
