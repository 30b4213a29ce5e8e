import type { PageState } from "../../contract/page-state.ts";
import { type Fault, pathOf } from "./fault.ts";
import { asksWhoIsSignedIn } from "./sign-in.ts";
import type { StoredRequests } from "./stored.ts";

const icon = /\/(favicon[\w-]*|apple-touch-icon[\w-]*)\.(ico|png|svg)$/;
const mayBeRetried = ({ cause }: Fault): boolean => cause === "auth_required" || cause === "aborted_by_page";

/** Leaves out the failures that healthy pages have. `remarks` names those that a reader may still want to know of. */
export function withoutRoutine(
  all: Fault[],
  stored: StoredRequests | undefined,
  page: PageState | undefined,
): { faults: Fault[]; remarks: string[] } {
  const lastSuccess = new Map<string, number>();
  if (stored && all.some(mayBeRetried))
    for (const row of stored.succeeded())
      lastSuccess.set(`${stored.index.columns.method.get(row)} ${stored.index.url(row)}`, row);
  const files = new Set<string>();
  const faults = all.filter((fault) => {
    const { type, url = "", request } = fault;
    if (type && type !== "document" && (icon.test(pathOf(url)) || (type !== "fetch" && page?.icons.includes(url))))
      return false;
    // The page renewed its token, or cancelled a request that it then made again.
    if (mayBeRetried(fault) && (lastSuccess.get(`${request?.method} ${url}`) ?? -1) > (request?.row ?? Infinity))
      return false;
    if ((type !== "script" && type !== "stylesheet") || fault.cause === "cookie_rejected") return true;
    // A browser that failed to preload a script or a style tries it once more.
    const file = `${request?.page} ${url}`;
    return !files.has(file) && files.add(file);
  });

  const caused = new Set(faults.flatMap(({ leadsTo = [] }) => leadsTo));
  const refusals = faults.filter(({ cause }) => cause === "auth_required");
  const isAnonymous =
    refusals.length > 0 &&
    !page?.blank &&
    !page?.waiting &&
    refusals.every((each) => asksWhoIsSignedIn(each) && !caused.has(each));
  if (!isAnonymous) return { faults, remarks: [] };
  return {
    faults: faults.filter(({ cause }) => cause !== "auth_required"),
    remarks: [`Nobody is signed in: ${pathOf(refusals[0]?.url)} said so.`],
  };
}
