import type { Cause } from "./events.ts";

const chromium: [RegExp, Cause][] = [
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

const firefox: [RegExp, Cause][] = [
  [/^NS_ERROR_ABORT$/, "blocked_by_extension"],
  [/^NS_BINDING_ABORTED$/, "aborted_by_page"],
  [/UNKNOWN_(PROXY_)?HOST/, "dns"],
  [/^NS_ERROR_DOM_BAD_URI$/, "cors"],
  [
    /(TRACKING|FINGERPRINTING|CRYPTOMINING|MALWARE|PHISHING|UNWANTED|HARMFUL|BLOCKED)_URI|PORT_ACCESS|CORRUPTED_CONTENT|DOM_CO[EOR]P|LOCAL_NETWORK|XFO_VIOLATION/,
    "blocked_by_browser",
  ],
  [/CSP_/, "csp"],
  [/^(SEC|SSL|MOZILLA_PKIX)_ERROR|INADEQUATE_SECURITY/, "tls"],
  [/CONNECTION_REFUSED|NS_ERROR_NET_(?!ON_)|OFFLINE/, "connection"],
];

const lookUp = (table: [RegExp, Cause][], error: string): Cause | undefined =>
  table.find(([pattern]) => pattern.test(error))?.[1];

export const chromiumCause = (error: string): Cause | undefined => lookUp(chromium, error);
export const firefoxCause = (error: string): Cause | undefined => lookUp(firefox, error);
