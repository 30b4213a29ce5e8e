import type { Level, Reach } from "../../../api/contract/fields.ts";
import { limits } from "../../../api/contract/limits.ts";
import type { AllowedSite, Stop } from "../../rules/levels.ts";

/** What lasts across restarts of the browser. */
export interface Settings {
  format: 2;
  port: number;
  pairing: { id: string; key: string } | null;
  on: boolean;
  allTabs: Level | null;
  allowed: AllowedSite[];
  /** Hosts. */
  blocked: string[];
  stops: Stop[];
  /** The launch secret that has already been used. */
  launch: string | null;
}

/** It had one level for everything, and its allowed sites were origins. */
interface Format1 extends Omit<Settings, "format" | "allTabs" | "allowed" | "stops"> {
  format: 1;
  level: Level;
  reach: Reach;
  allowed: string[];
}

const defaults: Settings = {
  format: 2,
  port: limits.defaultPort,
  pairing: null,
  on: false,
  allTabs: null,
  allowed: [],
  blocked: [],
  stops: [],
  launch: null,
};

export function settingsFrom(stored: Settings | Format1 | undefined): Settings {
  if (stored?.format !== 1) return { ...defaults, ...stored };
  const { format: _, level, reach, allowed, ...rest } = stored;
  return {
    ...defaults,
    ...rest,
    allTabs: reach === "all" ? level : null,
    allowed: allowed.map((origin) => ({ origin, level })),
  };
}
