import type { Level, Reach } from "./fields.ts";

/** `launch.json`, through which `serve --launch` pairs its own copy of the extension. The built one holds `null`. */
export interface LaunchConfig {
  port: number;
  /** Good for one pairing. */
  secret: string;
  level: Level;
  reach: Reach;
  /** With reach `shared`, the origins that are allowed besides that of `url`. */
  origins?: string[] | null;
  blocked: string[];
  /** The first page. With reach `shared`, it is the one tab that is shared. */
  url: string;
}
