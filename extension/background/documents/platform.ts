import type { Call } from "../lifetime/call.ts";
import type { DocumentPort } from "./document-port.ts";

export interface DocumentsPlatform {
  /** Starts a content script in an empty tab, where the browser will not inject one. */
  enterBlankPage?(tabId: number, accept: (port: DocumentPort) => void, call: Call): Promise<void>;
}
