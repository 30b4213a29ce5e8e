import type { PageEvent } from "../../../api/contract/events.ts";
import type { PastFailure, SocketFrame } from "../../content/protocol.ts";

/** Events on `window`, between the hook in the page's world and the relay in the isolated one. */
export const lineEvent = "pillion-console-line";
export const undoEvent = "pillion-console-undo";

/** What only the page itself can see: its console, its sockets' frames, and loads that never reached the network. */
export type Observation =
  | PageEvent
  | { type: "frame"; frame: Omit<SocketFrame, "places"> }
  | { type: "refused"; time: number; failure: PastFailure };

/** The first one also tells the relay that its tab is being watched. */
export type ToRelay = "flush";
export type FromRelay = "flushed" | { events: Observation[]; lost: number };
