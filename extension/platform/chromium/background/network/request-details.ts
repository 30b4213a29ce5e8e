import type { Protocol } from "devtools-protocol";
import type { ResourceType } from "../../../../../api/contract/events.ts";
import type { SeenResponse } from "../../../../background/captures/platform.ts";

const resourceTypes: Partial<Record<Protocol.Network.ResourceType, ResourceType>> = {
  Script: "script",
  Stylesheet: "stylesheet",
  XHR: "fetch",
  Fetch: "fetch",
  EventSource: "fetch",
  Preflight: "fetch",
  WebSocket: "websocket",
  Image: "image",
  Font: "font",
  Media: "media",
  Ping: "ping",
};

export function typeOf(type: Protocol.Network.ResourceType, isTop: boolean): ResourceType {
  return type === "Document" ? (isTop ? "document" : "frame") : (resourceTypes[type] ?? "other");
}

/** The debugger joins repeated headers, such as Set-Cookie, with line breaks. */
export function headerLines(headers: Protocol.Network.Headers = {}): string[] {
  return Object.entries(headers).flatMap(([name, value]) =>
    name.startsWith(":")
      ? []
      : String(value)
          .split("\n")
          .map((line) => `${name}: ${line}`),
  );
}

export function seenResponse(response: Protocol.Network.Response, time: number, cached: boolean): SeenResponse {
  return {
    time,
    status: response.status,
    statusText: response.statusText,
    protocol: response.protocol,
    fromCache: cached || response.fromDiskCache === true || response.serviceWorkerResponseSource === "cache-storage",
    servedBy: response.fromServiceWorker ? "service_worker" : undefined,
    headers: headerLines(response.headers),
  };
}

/** The innermost call that is in a script of the page's, or else the place in the document or style that asked. */
export function initiatorOf({ stack, ...place }: Partial<Protocol.Network.Initiator> = {}): string | undefined {
  const {
    url,
    lineNumber,
    columnNumber = 0,
  } = stack?.callFrames.find((call) => /^(http|blob)/.test(call.url)) ?? place;
  // A preflight names the request that it is for.
  if (!url || place.type === "preflight") return undefined;
  return lineNumber === undefined ? url : `${url}:${lineNumber + 1}:${columnNumber + 1}`;
}
