import type { EventOf, ServedBy } from "./events.ts";

/** A capture from the first release says only whether a cache or a patch answered. */
export function servedByOf({ servedBy, patch, fromCache }: EventOf<"response">): ServedBy | undefined {
  return servedBy ?? (patch ? "patch" : fromCache ? "cache" : undefined);
}
