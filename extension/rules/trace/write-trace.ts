import { parseUrl } from "../../../api/contract/sites.ts";
import type { TraceEvent } from "./events.ts";

/** Headers, pictures, source text and a page's own data. DevTools needs none of them. */
const leftOut = new Set(["headers", "snapshot", "sourceText", "detail"]);
/** The browser's own words and ids. */
const ownFields = new Set(["cat", "ph", "frame", "requestId", "navigationId"]);

/** The trace as a file, with every text redacted and no address that is out of reach. */
export function writeTrace(
  traceEvents: TraceEvent[],
  redact: (text: string) => string,
  isInReach: (url: string) => boolean,
): { json: string; origins: string[] } {
  const origins = new Set<string>();
  const shown = new Map<string, string>();
  const show = (text: string): string =>
    redact(
      text.replace(/\b(?:data:[^,\s]*,.*|(?:https?|wss?|[a-z]+-extension):\/\/[^\s"']+)/gs, (url) => {
        if (url.startsWith("data:")) return "data:,";
        if (!isInReach(url)) return "about:out-of-reach";
        origins.add(parseUrl(url)?.origin ?? url);
        return url;
      }),
    );
  const json = JSON.stringify({ traceEvents }, (key, value) => {
    if (leftOut.has(key)) return key === "headers" ? [] : undefined;
    if (typeof value !== "string" || ownFields.has(key)) return value;
    if (!shown.has(value)) shown.set(value, show(value));
    return shown.get(value);
  });
  return { json, origins: [...origins] };
}
