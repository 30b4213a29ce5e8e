import { headerValue } from "../../api/contract/content-type.ts";
import type { ResourceType } from "../../api/contract/events.ts";
import type { PatchRule } from "../../api/contract/operations/patches.ts";
import { allowOrigin, bodyBytes, editsResponse, madeHeaders, socketNote } from "./patching.ts";

/**
 * What holds the request: Chromium's debugger, Firefox's hook in the page, or Firefox's webRequest.
 * `webRequestAfterHook` is webRequest, with a request of which the hook has done its part.
 */
export type Patcher = "debugger" | "hook" | "webRequest" | "webRequestAfterHook";

export interface HeldRequest {
  method: string;
  type: ResourceType;
  /** Only the debugger knows them this early. */
  headers?: readonly string[];
}

export type PatchStep =
  | { kind: "pass" }
  | { kind: "cancel" }
  | { kind: "redirect"; url: string }
  /** `body` has one character for each byte. */
  | { kind: "respond"; status: number; headers: string[]; body: string }
  /** `rule` is the patch's rule, less what cannot be applied to this request. */
  | { kind: "edit"; rule: PatchRule };

export interface PatchDecision {
  step: PatchStep;
  /** `later` is once the response has been edited. A request that `never` counts is not delayed either. */
  counts: "hit" | "miss" | "later" | "never";
  /** Why it is a miss, where the patch's limits do not say so already. */
  note?: string | undefined;
}

const pass = { kind: "pass" } as const;
const untouched: PatchDecision = { step: pass, counts: "never" };
const isCorsHeader = (line: string): boolean => /^access-control-/i.test(line);

export function takesBody(method: string): boolean {
  return !/^(GET|HEAD)$/.test(method);
}

/** webRequest cannot make up a response, or change a status or a request's body. The hook in the page can. */
export function needsHook({ action, status, requestBody }: PatchRule): boolean {
  return action === "respond" || status !== undefined || requestBody !== undefined;
}

/** The headers in a rule that Chromium's debugger leaves as they are. */
export function headersFixedByDebugger({ action, requestHeaders = [], headers = [] }: PatchRule): string[] {
  return [...requestHeaders, ...(action === "edit" ? headers : [])].flatMap(
    (line) => /^(cookie|referer|set-cookie)(?=:)/i.exec(line)?.[0] ?? [],
  );
}

/** The method that a CORS preflight asks about, if the request is one. */
export function preflightMethod({ method, headers }: HeldRequest): string | undefined {
  return method === "OPTIONS" ? headerValue(headers, "access-control-request-method") : undefined;
}

/** What is to become of a request that a patch matches, and how it counts. */
export function decidePatch(rule: PatchRule, request: HeldRequest, patcher: Patcher): PatchDecision {
  if (request.type === "websocket" && rule.action === "edit")
    return { step: pass, counts: "miss", note: "WebSockets are not edited." };
  if (request.type === "websocket" && rule.action !== "drop")
    return { step: { kind: "cancel" }, counts: "miss", note: socketNote };
  if (patcher === "hook" && !needsHook(rule)) return untouched;
  const preflight = preflightStep(rule, request, patcher);
  if (preflight) return { step: preflight, counts: "never" };

  const { action, redirectUrl, status = 200 } = rule;
  if (action === "edit") return decideEdit(rule, request, patcher);
  if (action === "drop") return { step: { kind: "cancel" }, counts: "hit" };
  if (redirectUrl) return { step: { kind: "redirect", url: redirectUrl }, counts: "hit" };
  // webRequest can answer only by a redirect to a data: URL, which has no status, and works only for these types.
  if (patcher === "webRequest" && (!["script", "stylesheet", "image", "font"].includes(request.type) || status !== 200))
    return { step: { kind: "cancel" }, counts: "miss" };
  const headers = madeHeaders(rule, request.type, request.headers ?? []);
  return { step: { kind: "respond", status, headers, body: bodyBytes(rule) ?? "" }, counts: "hit" };
}

function decideEdit(rule: PatchRule, { method }: HeldRequest, patcher: Patcher): PatchDecision {
  const edit = (without?: Partial<PatchRule>): PatchStep => ({ kind: "edit", rule: { ...rule, ...without } });
  if (patcher === "webRequest" && needsHook(rule))
    return { step: edit({ status: undefined, requestBody: undefined }), counts: "miss" };
  if (rule.requestBody !== undefined && !takesBody(method)) {
    const note = "A GET or HEAD request cannot be given a body.";
    return { step: edit({ requestBody: undefined }), counts: "miss", note };
  }
  if (patcher === "debugger" && headersFixedByDebugger(rule).length > 0) return { step: edit(), counts: "miss" };
  // The hook leaves the counting to webRequest, which sees whether the request really goes out.
  return { step: edit(), counts: patcher === "hook" || editsResponse(rule) ? "later" : "hit" };
}

/** A preflight has to let through the request that the patch is meant for. Gives nothing for any other request. */
function preflightStep(rule: PatchRule, request: HeldRequest, patcher: Patcher): PatchStep | undefined {
  const cors = rule.headers?.filter(isCorsHeader) ?? [];
  const uncached = "Access-Control-Max-Age: 0";
  if (patcher === "debugger") {
    const asked = preflightMethod(request);
    if (!asked) return undefined;
    if (rule.action === "edit" && !rule.requestHeaders && cors.length === 0) return pass;
    const headers = [
      ...allowOrigin(request.headers ?? []),
      `Access-Control-Allow-Methods: ${asked}`,
      `Access-Control-Allow-Headers: ${headerValue(request.headers, "access-control-request-headers") ?? "*"}`,
      uncached,
    ];
    return { kind: "respond", status: 204, headers, body: "" };
  }
  // In webRequest a preflight comes after its request has been let through, and looks like any other OPTIONS request.
  const letThrough = rule.action === "edit" || rule.action === "redirect";
  if (patcher === "hook" || request.method !== "OPTIONS" || rule.method || !letThrough) return undefined;
  if (cors.length === 0) return pass;
  return { kind: "edit", rule: { match: rule.match, action: "edit", headers: [...cors, uncached] } };
}
