import type { Cause, ResourceType } from "../../contract/events.ts";
import type { FoldedRequest } from "../request-fold.ts";
import { causes } from "./causes.ts";
import type { RuleFields } from "./filter-rules/filter-rules.ts";

/** One thing that went wrong. Faults of one kind are grouped into a finding. */
export interface Fault {
  cause: Cause;
  evidence: string;
  /** How many times it happened. A fault that a more exact one has replaced has 0. */
  count: number;
  /** When it happened, or when its request began. */
  time: number;
  /** What failed to load, or where an error was thrown. */
  url?: string | undefined;
  type?: ResourceType | undefined;
  /** Its request. `id` and `row` are absent for one that is in no capture. */
  request?: { id?: string; row?: number; page: number; method: string; status: number | undefined };
  /** The document that its request was for. */
  documentUrl?: string | undefined;
  filter?: RuleFields;
  stack?: string | undefined;
  /** The component that React was drawing when it was thrown. */
  component?: string;
  /** It is a line of the console, and nothing was thrown. */
  logged?: boolean;
  /** The request carried no Authorization header. */
  anonymous?: boolean;
  /** The faults that it is known to have caused. */
  leadsTo?: Fault[];
  /** These replace what its cause has. */
  harm?: number;
  explanation?: string;
  next?: string;
}

export function faultOf(folded: FoldedRequest, cause: Cause, evidence: string): Fault {
  const { row, page, request, response } = folded;
  const { time, url, resourceType: type, method, documentUrl } = request;
  const about = { id: request.request, row, page, method, status: response?.status };
  return { cause, evidence, count: 1, time, url, type, documentUrl, request: about };
}

const cosmetic: ReadonlySet<ResourceType | undefined> = new Set(["image", "ping", "font", "media", "other"]);

export const isCosmetic = ({ type }: Fault): boolean => cosmetic.has(type);

export function harmOf(fault: Fault): number {
  // An inline script that the policy stops is only logged, but the errors that follow are its doing.
  const isMinor = fault.logged && !(fault.cause === "csp" && fault.evidence.includes("script-src-elem"));
  return (fault.harm ?? causes[fault.cause][0]) - (isCosmetic(fault) ? 50 : isMinor ? 20 : 0);
}

/** A fault of at least this harm can leave a page blank. */
export const seriousHarm = 50;

/** A URL without its origin, query and fragment. */
export const pathOf = (url = ""): string => url.replace(/^\w+:\/\/[^/]*|[?#].*/g, "");
