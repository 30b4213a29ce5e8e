import type { Protocol } from "devtools-protocol";
import type { Cause } from "../../../../../api/contract/events.ts";
import { chromiumCause } from "../../../../../api/contract/network-errors.ts";

/** The error, with what the browser adds to it, and its cause. */
export function failureOf({
  errorText,
  blockedReason,
  corsErrorStatus,
}: Omit<Protocol.Network.LoadingFailedEvent, "requestId" | "timestamp" | "type">): [string, Cause] {
  if (corsErrorStatus) return [`${errorText}: ${corsErrorStatus.corsError}`, "cors"];
  if (blockedReason === "csp") return ["blocked by the page's Content Security Policy", "csp"];
  if (blockedReason === "mixed-content") return ["blocked as mixed content", "mixed_content"];
  const named = chromiumCause(errorText);
  if (named || !blockedReason || ["other", "inspector"].includes(blockedReason)) return [errorText, named ?? "unknown"];
  return [`${errorText} ${blockedReason}`.trim(), "blocked_by_browser"];
}
