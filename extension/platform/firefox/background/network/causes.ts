import type { Cause } from "../../../../../api/contract/events.ts";
import { firefoxCause } from "../../../../../api/contract/network-errors.ts";

export function causeOf(error: string): Cause {
  // A certificate error comes as a sentence in the user's language, not as a code.
  return firefoxCause(error) ?? (/^(?!NS_).* /.test(error) ? "tls" : "unknown");
}
