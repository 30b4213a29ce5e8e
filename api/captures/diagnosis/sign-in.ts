import { headerValue } from "../../contract/content-type.ts";
import { parseUrl } from "../../contract/sites.ts";
import type { FoldedRequest } from "../request-fold.ts";
import { type Fault, faultOf, pathOf } from "./fault.ts";

const signInPath = /\/(log|sign)[-_]?in\b/i;

/** Many servers answer a request for data with their sign-in page, and not with a 401. */
export function isSignInRedirect({ request }: FoldedRequest, to: string): boolean {
  const isForData = request.resourceType === "fetch" && request.method === "GET";
  return isForData && signInPath.test(pathOf(to)) && !/(log|sign)[-_]?(in|out)|auth/i.test(pathOf(request.url));
}

function credentialsIn(headers: string[] | undefined): string | undefined {
  if (!headers?.length) return undefined;
  if (headerValue(headers, "authorization") !== undefined) return "its Authorization header was refused";
  return headerValue(headers, "cookie") === undefined ? "it sent no cookie or token" : "it sent cookies, and no token";
}

export function signInFault(folded: FoldedRequest, reason?: string): Fault {
  const { headers, url } = folded.request;
  const detail = reason ?? credentialsIn(headers);
  const evidence = `HTTP ${folded.response?.status ?? 401}${detail ? `, ${detail}` : ""}`;
  const anonymous = headerValue(headers, "authorization") === undefined;
  const origin = headerValue(headers, "origin");
  const mayOmit = origin && origin !== parseUrl(url)?.origin && anonymous && !headerValue(headers, "cookie");
  return {
    ...faultOf(folded, "auth_required", evidence),
    anonymous,
    ...(mayOmit && {
      next: 'Ask the user to sign in. To send cookies to another origin, fetch needs credentials: "include".',
    }),
  };
}

/** A page asks these who is signed in, and a 401 is the ordinary answer for a visitor who is not. */
export function asksWhoIsSignedIn({ cause, type, url, anonymous }: Fault): boolean {
  const probe =
    /\/(me|whoami|viewer|userinfo|(current[-_]?)?user|session|profile|auth(\/(status|check))?|refresh([-_]?token)?)(\.json)?\/?$/i;
  return cause === "auth_required" && type === "fetch" && !!anonymous && probe.test(pathOf(url));
}

export const isRefusedSignIn = ({ cause, request }: Fault): boolean =>
  cause === "auth_required" || cause === "redirect_loop" || request?.status === 403;
