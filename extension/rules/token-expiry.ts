import { headerValue } from "../../api/contract/content-type.ts";

/** When a request's bearer token expires, if it is a JWT that says so. */
export function tokenExpiry(headers: readonly string[] | undefined): Date | undefined {
  const claims = /^Bearer +[\w-]+\.([\w-]+)\./i.exec(headerValue(headers, "authorization") ?? "")?.[1];
  if (!claims) return undefined;
  try {
    const { exp } = JSON.parse(atob(claims.replaceAll("-", "+").replaceAll("_", "/")));
    const expiry = new Date(typeof exp === "number" ? exp * 1000 : Number.NaN);
    return Number.isNaN(expiry.getTime()) ? undefined : expiry;
  } catch {
    return undefined;
  }
}
