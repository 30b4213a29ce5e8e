import type { Protocol } from "devtools-protocol";
import type { ResourceType } from "../../../../../api/contract/events.ts";
import type { SeenBody, SeenResponse } from "../../../../background/captures/platform.ts";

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
    fromCache: cached || response.fromDiskCache === true,
    headers: headerLines(response.headers),
  };
}

export function requestBody(
  { hasPostData, postDataEntries = [] }: Protocol.Network.Request,
  contentType: string,
): SeenBody | undefined {
  if (!hasPostData) return undefined;
  const bytes = postDataEntries.map((entry) => atob(entry.bytes ?? "")).join("");
  const whole = postDataEntries.length > 0 && postDataEntries.every((entry) => entry.bytes !== undefined);
  return {
    bytes,
    contentType,
    size: bytes.length,
    truncated: whole ? undefined : "without the files or blobs that it uploads",
  };
}
