import { expect, test } from "vitest";
import { failureOf } from "../../extension/platform/chromium/background/network/causes.ts";
import { causeOf } from "../../extension/platform/firefox/background/network/causes.ts";

test.each([
  ["ERR_BLOCKED_BY_CLIENT", "blocked_by_extension"],
  ["ERR_BLOCKED_BY_CLIENT.Inspector", "patched"],
  ["ERR_ABORTED", "aborted_by_page"],
  ["ERR_CONNECTION_ABORTED", "connection"],
  ["ERR_CONNECTION_REFUSED", "connection"],
  ["ERR_EMPTY_RESPONSE", "connection"],
  ["ERR_NAME_NOT_RESOLVED", "dns"],
  ["ERR_DNS_TIMED_OUT", "dns"],
  ["ERR_CERT_AUTHORITY_INVALID", "tls"],
  ["ERR_BLOCKED_BY_CSP", "csp"],
  ["ERR_BLOCKED_BY_ORB", "blocked_by_browser"],
  ["ERR_UNSAFE_PORT", "blocked_by_browser"],
  ["ERR_FAILED", "unknown"],
])("Chromium's %s is %s", (name, cause) => {
  expect(failureOf({ errorText: `net::${name}` })).toEqual([`net::${name}`, cause]);
});

test.each([
  [{ corsErrorStatus: { corsError: "InvalidResponse" } }, "net::ERR_FAILED: InvalidResponse", "cors"],
  [{ blockedReason: "csp" }, "blocked by the page's Content Security Policy", "csp"],
  [{ blockedReason: "mixed-content" }, "blocked as mixed content", "mixed_content"],
  [{ blockedReason: "integrity" }, "net::ERR_FAILED integrity", "blocked_by_browser"],
  [{ blockedReason: "other" }, "net::ERR_FAILED", "unknown"],
])("Chromium's %j explains a bare failure", (details, error, cause) => {
  expect(failureOf({ errorText: "net::ERR_FAILED", ...details })).toEqual([error, cause]);
});

test.each([
  ["NS_ERROR_ABORT", "blocked_by_extension"],
  ["NS_BINDING_ABORTED", "aborted_by_page"],
  ["NS_ERROR_CONNECTION_REFUSED", "connection"],
  ["NS_ERROR_NET_RESET", "connection"],
  ["NS_ERROR_UNKNOWN_HOST", "dns"],
  ["NS_ERROR_DOM_BAD_URI", "cors"],
  ["NS_ERROR_TRACKING_URI", "blocked_by_browser"],
  ["NS_ERROR_CSP_FRAME_ANCESTOR_VIOLATION", "csp"],
  ["NS_ERROR_NET_INADEQUATE_SECURITY", "tls"],
  ["Das Zertifikat ist abgelaufen.", "tls"],
  ["NS_ERROR_NET_ON_WAITING_FOR", "unknown"],
  ["NS_ERROR_FAILURE", "unknown"],
])("Firefox's %s is %s", (error, cause) => {
  expect(causeOf(error)).toBe(cause);
});
