import { PillionError } from "../contract/errors.ts";
import { searcher } from "../contract/matching.ts";
import type { RequestRow } from "../contract/operations/captures.ts";
import { shorten } from "../contract/paging.ts";
import { indexOf } from "./indexes.ts";
import { type Exchange, numberOf } from "./request-index.ts";
import type { CaptureView } from "./view.ts";

export interface RequestQuery {
  match?: string | undefined;
  failed?: boolean | undefined;
  offset: number;
  limit: number;
}

export async function listRequests(
  capture: CaptureView,
  { match, failed, offset, limit }: RequestQuery,
): Promise<{ requests: RequestRow[]; total: number; damagedLines: number; withheld: number | undefined }> {
  const { requests, withheld } = await indexOf(capture);
  const matches = searcher(match);
  const rows = requests.select(
    (row) => (!failed || requests.columns.cause.get(row) !== undefined) && (!match || matches(requests.url(row))),
  );
  return {
    requests: rows.slice(offset, offset + limit).map((row) => requests.row(row)),
    total: rows.length,
    damagedLines: requests.damagedLines,
    withheld: withheld.requests || undefined,
  };
}

/**
 * Finds a request by its id, or the newest whose path ends so, or else the newest whose URL matches.
 * `matches` is set when there were several.
 */
export async function findExchange(
  capture: CaptureView,
  wanted: string,
): Promise<{ exchange: Exchange; matches?: number }> {
  const { requests, withheld } = await indexOf(capture);
  const matchesUrl = searcher(wanted);
  const number = numberOf(wanted);
  const rows = /^r\d+$/.test(wanted)
    ? requests.select((row) => requests.columns.number.get(row) === number && wanted === `r${number}`)
    : requests.select((row) => matchesUrl(requests.url(row)));
  const endsPath = (url: string): boolean => [url, url.split(/[?#]/)[0]].some((form) => form?.endsWith(wanted));
  const best = rows.findLast((row) => endsPath(requests.url(row))) ?? rows.at(-1);
  if (best !== undefined)
    return { exchange: requests.exchange(best), ...(rows.length > 1 && { matches: rows.length }) };
  throw new PillionError(
    "not_found",
    `Capture ${capture.info.id} has no request "${shorten(wanted, 200)}"${withheld.requests ? `, unless among the ${withheld.requests} of blocked sites` : ""}.`,
    "List its requests to see their ids and URLs.",
  );
}
