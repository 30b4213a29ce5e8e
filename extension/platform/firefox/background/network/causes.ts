import type { Cause } from "../../../../../api/contract/events.ts";

const causes: [RegExp, Cause][] = [
  [/^NS_ERROR_ABORT$/, "blocked_by_extension"],
  [/^NS_BINDING_ABORTED$/, "aborted_by_page"],
  [/UNKNOWN_(PROXY_)?HOST/, "dns"],
  [/^NS_ERROR_DOM_BAD_URI$/, "cors"],
  [
    /(TRACKING|FINGERPRINTING|CRYPTOMINING|MALWARE|PHISHING|UNWANTED|HARMFUL|BLOCKED)_URI|PORT_ACCESS|CORRUPTED_CONTENT|DOM_CO[EOR]P|LOCAL_NETWORK|XFO_VIOLATION/,
    "blocked_by_browser",
  ],
  [/CSP_/, "csp"],
  // A certificate error comes as a sentence in the user's language, not as a code.
  [/^(SEC|SSL|MOZILLA_PKIX)_ERROR|INADEQUATE_SECURITY|^(?!NS_).* /, "tls"],
  [/CONNECTION_REFUSED|NS_ERROR_NET_(?!ON_)|OFFLINE/, "connection"],
];

export function causeOf(error: string): Cause {
  return causes.find(([pattern]) => pattern.test(error))?.[1] ?? "unknown";
}
