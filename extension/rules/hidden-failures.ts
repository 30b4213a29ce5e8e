import { headerValue } from "../../api/contract/content-type.ts";
import type { ResourceType } from "../../api/contract/events.ts";
import { isLoopback, parseUrl } from "../../api/contract/sites.ts";

export function isMixedContent(url: string, page: string): boolean {
  const target = parseUrl(url);
  if (!target || !page.startsWith("https:") || !/^(http|ws):$/.test(target.protocol)) return false;
  return !isLoopback(target.hostname) && !target.hostname.endsWith(".localhost");
}

export function typeOfDirective(directive: string): ResourceType {
  const types: Record<string, ResourceType> = {
    script: "script",
    worker: "script",
    style: "stylesheet",
    connect: "fetch",
    img: "image",
    font: "font",
    media: "media",
    frame: "frame",
  };
  return types[directive.split("-")[0] as string] ?? "other";
}

/** Only secure servers are told a request's mode. Elsewhere a form-like POST carries an Origin in any mode. */
export function isModeUnknown(method: string, request: readonly string[]): boolean {
  const formLike = method === "POST" && /^$|^text\/plain|form/i.test(headerValue(request, "content-type") ?? "");
  return formLike && headerValue(request, "sec-fetch-mode") === undefined;
}

/** Why the browser will have kept this response from the page, judged by the headers. An unknown mode counts as CORS. */
export function corsRefusal(url: string, request: readonly string[], response: readonly string[]): string | undefined {
  const origin = headerValue(request, "origin");
  if (!origin || origin === parseUrl(url)?.origin) return undefined;
  if ((headerValue(request, "sec-fetch-mode") ?? "cors") !== "cors") return undefined;
  const allowed = headerValue(response, "access-control-allow-origin");
  if (allowed === undefined) return "no Access-Control-Allow-Origin header";
  if (allowed !== origin && allowed !== "*") return "Access-Control-Allow-Origin names another origin";
  const credentialsAllowed = allowed === origin && headerValue(response, "access-control-allow-credentials") === "true";
  return headerValue(request, "cookie") === undefined || credentialsAllowed
    ? undefined
    : "the response does not allow credentials";
}
