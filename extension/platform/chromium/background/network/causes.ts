import type { Protocol } from "devtools-protocol";
import type { Cause } from "../../../../../api/contract/events.ts";

const causes: [RegExp, Cause][] = [
  [/ERR_BLOCKED_BY_CLIENT$/, "blocked_by_extension"],
  [/ERR_BLOCKED_BY_CLIENT.Inspector$/, "patched"],
  [/ERR_ABORTED$/, "aborted_by_page"],
  [/NAME_NOT_RESOLVED|NAME_RESOLUTION|ERR_DNS/, "dns"],
  [/ERR_(CERT|SSL|BAD_SSL)_/, "tls"],
  [/ERR_BLOCKED_BY_CSP/, "csp"],
  [/ERR_BLOCKED_BY_(RESPONSE|ORB|ADMINISTRATOR|\w*NETWORK_ACCESS)|ERR_UNSAFE_/, "blocked_by_browser"],
  [
    /CONNECTION|TIMED_OUT|EMPTY_RESPONSE|ADDRESS_|DISCONNECTED|NETWORK_CHANGED|LENGTH_MISMATCH|INCOMPLETE_CHUNKED/,
    "connection",
  ],
];

/** The error, with what the browser adds to it, and its cause. */
export function failureOf({
  errorText,
  blockedReason,
  corsErrorStatus,
}: Omit<Protocol.Network.LoadingFailedEvent, "requestId" | "timestamp" | "type">): [string, Cause] {
  if (corsErrorStatus) return [`${errorText}: ${corsErrorStatus.corsError}`, "cors"];
  if (blockedReason === "csp") return ["blocked by the page's Content Security Policy", "csp"];
  if (blockedReason === "mixed-content") return ["blocked as mixed content", "mixed_content"];
  const named = causes.find(([pattern]) => pattern.test(errorText))?.[1];
  if (named || !blockedReason || ["other", "inspector"].includes(blockedReason)) return [errorText, named ?? "unknown"];
  return [`${errorText} ${blockedReason}`.trim(), "blocked_by_browser"];
}
