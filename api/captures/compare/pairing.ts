// Finds which request of one run is which request of the other.

import { operationsOf } from "../../contract/api-operation.ts";
import { limits } from "../../contract/limits.ts";
import { siteOf } from "../../contract/sites.ts";
import { mayBeText } from "../bodies.ts";
import { isFavicon } from "../favicon.ts";
import { groupBy } from "./group-by.ts";
import type { JsonComparer } from "./json-changes.ts";
import { isNoiseParameter, pathShape, withoutNoise } from "./noise.ts";
import type { Body, Run, RunRequest } from "./run.ts";

/** A request with its repeats, as when a page polls or tries again. */
export interface Series {
  requests: RunRequest[];
  last: RunRequest;
  /** Empty for the page's own origin. */
  origin: string;
  path: string;
  query: Record<string, string>;
  operation: string;
  /** A fingerprint of its body. */
  sent: string;
}

export interface Pairing {
  pairs: [before: Series, after: Series][];
  missing: Series[];
  added: Series[];
}

export const notJson: unique symbol = Symbol("not JSON");

export function parseJson(text: string | undefined): unknown {
  try {
    // Some servers put a guard in front, which their own client takes off.
    return JSON.parse((text ?? "").replace(/^(\)\]\}',?|while\(1\);|for ?\(;;\);)/, ""));
  } catch {
    return notJson;
  }
}

export const isReadable = (body: Body | undefined): body is Body =>
  !!body && !body.truncated && body.size <= limits.bodyBytes && mayBeText(body.contentType);

/** The fields of a request's body, if it is JSON or a form. */
export function sentFields({ sent }: RunRequest, text = isReadable(sent) ? sent.text() : undefined): unknown {
  const json = text === undefined ? notJson : parseJson(text);
  const isForm = json === notJson && text !== undefined && sent?.contentType.includes("urlencoded");
  return isForm ? Object.fromEntries(new URLSearchParams(text)) : json;
}

/** Browsers make these or leave them out as they please. */
function isBrowsersOwn({ request: { method, url }, cause }: RunRequest): boolean {
  return (method === "OPTIONS" && !cause) || isFavicon(url);
}

function seriesOf(run: Run, json: JsonComparer): Map<string, Series> {
  const all = new Map<string, Series>();
  for (const last of run.requests) {
    const { url: address, method } = last.request;
    const url = /^(blob|data):/.test(address) ? undefined : siteOf(address);
    if (!url || isBrowsersOwn(last)) continue;
    const text = isReadable(last.sent) ? last.sent.text() : undefined;
    const fields = text === undefined ? notJson : sentFields(last, text);
    const own = url.origin.replace(/^ws/, "http");
    const names = [...new Set(url.searchParams.keys())].sort();
    const parameters = names.map((name) => [name, url.searchParams.getAll(name).sort().join()] as const);
    const series: Series = {
      requests: [],
      last,
      origin: own === run.origin ? "" : own,
      path: url.pathname,
      query: Object.fromEntries(parameters.filter(([name, value]) => !isNoiseParameter(name, value || name))),
      operation: operationsOf(address, last.sent && { text: text ?? "", contentType: last.sent.contentType }).join(),
      sent: fields === notJson ? "" : json.fingerprint(fields),
    };
    const key = JSON.stringify([method, series.origin, series.path, series.query, series.sent]);
    const known = all.get(key) ?? series;
    known.requests.push(last);
    known.last = last;
    all.set(key, known);
  }
  return all;
}

/** The parameters to compare. One that is noise in only one of the two is compared by its values. */
export function queriesOf(before: Series, after: Series): [object, object] {
  const names = Object.keys({ ...before.query, ...after.query });
  const parameters = ({ query, last }: Series): object =>
    Object.fromEntries(
      names.map((name) => [name, query[name] ?? siteOf(last.request.url)?.searchParams.get(name) ?? undefined]),
    );
  return [parameters(before), parameters(after)];
}

/** A page makes more or fewer of these as time passes. */
const mayRepeat = ({ last }: Series): boolean =>
  /^(fetch|ping|image|media|websocket|other)$/.test(last.request.resourceType);

/** Pairs by the exact request first, then without its noise, and last by the shape of its path alone. */
export function pairRequests(working: Run, broken: Run, json: JsonComparer): Pairing {
  const [before, after] = [seriesOf(working, json), seriesOf(broken, json)];
  const [gone, come] = [new Set(before.values()), new Set(after.values())];
  const pairs: Pairing["pairs"] = [];
  const pair = (was: Series | undefined, is: Series): void => {
    if (!was) return;
    pairs.push([was, is]);
    gone.delete(was);
    come.delete(is);
  };
  const pairBy = (keyOf: (series: Series) => string): void => {
    if (gone.size === 0 || come.size === 0) return;
    const waiting = groupBy([...gone].reverse(), keyOf);
    for (const is of come) pair(waiting.get(keyOf(is))?.pop(), is);
  };
  // Staging and production each have their own hosts for APIs and files.
  const target = ({ last, origin, operation }: Series): string =>
    `${last.request.method} ${working.origin === broken.origin ? withoutNoise(origin) : ""} ${operation}`;
  const steady = (series: Series): string =>
    `${target(series)} ${withoutNoise(series.path)} ${json.fingerprint(series.query)} ${series.sent}`;
  const shape = (series: Series): string => `${target(series)} ${pathShape(series.path)}`;
  const answer = ({ last: { received, response } }: Series): string => {
    const value = isReadable(received) && received.contentType.includes("json") ? parseJson(received.text()) : notJson;
    return `${response?.status} ${value === notJson ? "" : json.fingerprint(value)}`;
  };
  /** Where several requests look alike, their answers tell which is which. */
  const pairAlike = (keyOf: (series: Series) => string): void => {
    const keys = new Map([...gone, ...come].map((series) => [series, keyOf(series)]));
    const alike = groupBy(keys.values(), (key) => key);
    const known = (series: Series): string => keys.get(series) as string;
    pairBy((series) => known(series) + (alike.get(known(series))?.[2] === undefined ? "" : answer(series)));
    pairBy(known);
  };
  for (const [key, is] of after) pair(before.get(key), is);
  pairAlike(steady);
  pairAlike(shape);

  const withoutRepeats = (left: Set<Series>, others: Map<string, Series>): Series[] => {
    if (left.size === 0) return [];
    // A poll may carry a counter in its query or its body.
    const poll = (series: Series): string => steady(series).replace(/(?<=:"?)\d+/g, "0");
    const known = new Set(Array.from(others.values(), poll));
    return [...left].filter((series) => series.last.cause || !mayRepeat(series) || !known.has(poll(series)));
  };
  return { pairs, missing: withoutRepeats(gone, after), added: withoutRepeats(come, before) };
}
