import { setImmediate } from "node:timers/promises";
import { limits } from "../../contract/limits.ts";
import type { Comparison, Difference } from "../../contract/operations/compare.ts";
import { shorten } from "../../contract/paging.ts";
import type { CaptureView } from "../view.ts";
import { answerChanges, type Skipped } from "./answers.ts";
import { newErrors } from "./errors.ts";
import { cookieChange, type HeaderChange, headerChanges } from "./headers.ts";
import { anyItem, type Change, JsonComparer, typeOf } from "./json-changes.ts";
import { pathShape } from "./noise.ts";
import { notJson, pairRequests, queriesOf, type Series, sentFields } from "./pairing.ts";
import { type Run, type RunRequest, readRun } from "./run.ts";

type Page = { limit: number; offset: number };
type Found = Difference & { weight: number; row: number };

/** How likely each sort of difference is to be the cause. What went wrong first wins a tie. */
const weights = {
  brokenRequest: 90,
  header: 70,
  sent: 68,
  shape: 65,
  value: 60,
  missing: 55,
  exception: 50,
  status: 45,
  logged: 35,
  newField: 30,
  added: 25,
  cosmetic: -45,
};
const pairsPerTurn = 200;

/** A cache hit and a part of a file are the same as a 200. */
function outcomeOf({ response, cause, end, pending }: RunRequest): string {
  const status = response?.status;
  if (status && status >= 400) return String(status);
  if (cause) return cause;
  if (status) return [206, 304].includes(status) ? "200" : String(status);
  return pending ? "pending" : end ? "200" : "unknown";
}

const isUnsettled = (outcome: string): boolean => /^(pending|aborted_by_page|unknown)$/.test(outcome);

function outcomeText(request: RunRequest): string {
  const { end, response } = request;
  const error = end?.type === "loading_failed" && (response?.status ?? 0) < 400 && end.error;
  return error ? `${outcomeOf(request)} (${error})` : outcomeOf(request);
}

/** One request for each outcome. A request that was cut short counts only if none of its repeats ended. */
function outcomesOf({ requests }: Series): Map<string, RunRequest> {
  const settled = requests.filter((request) => !isUnsettled(outcomeOf(request)));
  return new Map((settled.length > 0 ? settled : requests).map((request) => [outcomeOf(request), request]));
}

const brief = (text: string | undefined): string | null =>
  text === undefined ? null : shorten(text, limits.evidenceChars);

/** Gathers the differences between two runs. Those that are alike become one, with a count. */
class Differences {
  readonly found = new Map<string, Found>();
  readonly skipped: Skipped = { notJson: 0, notKept: 0, unsteady: 0 };
  readonly json: JsonComparer;
  private readonly localize: (text: string) => string;

  constructor(working: Run, broken: Run) {
    // The longer first, since one may begin with the other.
    const origins = [working.origin, broken.origin].filter(Boolean).sort((a, b) => b.length - a.length);
    this.localize = (text) => origins.reduce((rest, origin) => rest.replaceAll(origin, "origin:"), text);
    this.json = new JsonComparer(this.localize);
  }

  keep(key: string, difference: Found): void {
    const known = this.found.get(key);
    if (!known) this.found.set(key, difference);
    else
      this.found.set(key, {
        ...(difference.weight > known.weight ? difference : known),
        count: (known.count ?? 1) + 1,
      });
  }

  addAlone(kind: "missing" | "added", series: Series): void {
    const request = series.requests.findLast(({ cause }) => cause && cause !== "aborted_by_page") ?? series.last;
    const text = outcomeText(request);
    const failed = request.cause && !isUnsettled(request.cause);
    if (kind === "missing")
      this.add(series, request, undefined, failed ? weights.added : weights.missing, { kind, before: text });
    else
      this.add(series, undefined, request, failed ? weights.brokenRequest - 1 : weights.added, { kind, after: text });
  }

  addPair(before: Series, after: Series): void {
    const [was, is] = [outcomesOf(before), outcomesOf(after)];
    const old = [...was.values()].at(-1) as RunRequest;
    const novel = [...is].find(([outcome]) => !was.has(outcome))?.[1];
    const now = novel ?? is.get(outcomeOf(old)) ?? ([...is.values()].at(-1) as RunRequest);
    const add = (weight: number, fields: Parameters<Differences["add"]>[4]): void =>
      this.add(after, old, now, weight, fields);
    const addHeader = (change: HeaderChange): void => add(weights.header, { kind: "header", ...change });
    const addFields = (kind: "json" | "sent", prefix: string, changes: Change[]): void => {
      for (const change of changes) {
        const [from, to] = [change.before, change.after].map((value) => valueText(value));
        add(weightOf(kind, change), { kind, path: `${prefix}${change.path}` || undefined, before: from, after: to });
      }
    };

    // What the working run cut short, or either did not see the end of, says nothing.
    const hasNewOutcome = novel && !isUnsettled(outcomeOf(old)) && outcomeOf(now) !== "unknown";
    const failsAnew = novel?.cause && !isUnsettled(novel.cause);
    if (hasNewOutcome || failsAnew) {
      const outcome = outcomeOf(now);
      const kind = outcome === "pending" ? "pending" : /^\d/.test(outcome) ? "status" : "failed";
      const isWorse = !old.cause && !/^2|^aborted/.test(outcome);
      add(isWorse ? weights.brokenRequest : weights.status, {
        kind,
        before: outcomeText(old),
        after: outcomeText(now),
      });
    }
    if (now.request.resourceType === "ping") return;
    headerChanges("request", old, now, this.localize).forEach(addHeader);
    // An error page has another type, and that is no news.
    const isErrorPage = novel && [old, now].some(({ response }) => (response?.status ?? 0) >= 400);
    if (!isErrorPage) headerChanges("response", old, now, this.localize).forEach(addHeader);
    if (now.request.resourceType !== "image") addFields("sent", "?", this.json.changes(...queriesOf(before, after)));
    if (before.sent !== after.sent) {
      const [from, to] = [sentFields(before.last), sentFields(after.last)];
      if (from !== notJson && to !== notJson) addFields("sent", "", this.json.changes(from, to));
      else this.skipped.notKept++;
    }
    const changes = answerChanges(before, after, this.json, this.skipped);
    addFields("json", "", changes);
    // Cookies come and go on healthy pages, so they are named only beside an answer that changed.
    const cookies = (hasNewOutcome || changes.length > 0) && cookieChange(old, now);
    if (cookies) add(hasNewOutcome ? weights.header : weights.value - 1, { kind: "header", ...cookies });
  }

  private add(
    series: Series,
    before: RunRequest | undefined,
    after: RunRequest | undefined,
    weight: number,
    fields: {
      kind: Difference["kind"];
      path?: string | undefined;
      before?: string | undefined;
      after?: string | undefined;
    },
  ): void {
    const { request, row } = (after ?? before) as RunRequest;
    const { kind, path } = fields;
    const isCosmetic = /^(image|ping|font|media|other)$/.test(request.resourceType);
    const where = `${request.method} ${series.origin}${pathShape(series.path)} ${series.operation}`;
    const values = `${fields.before} ${fields.after}`;
    const isField = kind === "json" || kind === "sent";
    this.keep(`${kind} ${anyItem(path ?? "")} ${kind === "header" ? values : where} ${isField ? weight : values}`, {
      kind,
      url: shorten(request.url, limits.secretChars),
      method: request.method,
      operation: series.operation || undefined,
      path: brief(path) ?? undefined,
      before: brief(fields.before),
      after: brief(fields.after),
      requestBefore: before?.request.request,
      requestAfter: after?.request.request,
      weight: weight + (isCosmetic ? weights.cosmetic : 0),
      row,
    });
  }
}

function valueText(value: unknown): string | undefined {
  try {
    return JSON.stringify(value);
  } catch {
    return `(a very deep ${typeOf(value)})`;
  }
}

function weightOf(kind: "json" | "sent", { before, after, path }: Change): number {
  if (kind === "sent") return weights.sent;
  if (before === undefined && !/error/i.test(path)) return weights.newField;
  return typeOf(before) === typeOf(after) ? weights.value : weights.shape;
}

export async function compareRuns(working: Run, broken: Run, page: Page, signal?: AbortSignal): Promise<Comparison> {
  const differences = new Differences(working, broken);
  const { pairs, missing, added } = pairRequests(working, broken, differences.json);
  for (const [at, [before, after]] of pairs.entries()) {
    differences.addPair(before, after);
    if (at % pairsPerTurn === 0) await setImmediate();
    signal?.throwIfAborted();
  }
  for (const series of missing) differences.addAlone("missing", series);
  for (const series of added) differences.addAlone("added", series);
  const acrossBrowsers = working.isFirefox !== broken.isFirefox;
  const errors = working.errors && broken.errors ? newErrors(working.errors, broken.errors, acrossBrowsers) : [];
  for (const [row, { type, source = "", text }] of errors.entries()) {
    const weight = type === "exception" ? weights.exception : weights.logged;
    differences.keep(`error ${text}`, { kind: "error", url: source, before: null, after: brief(text), weight, row });
  }

  const { notJson, notKept, unsteady } = differences.skipped;
  const blindSpots = [
    working.lacks.length > 0 && `The working capture ${working.lacks.join(", and ")}.`,
    broken.lacks.length > 0 && `The broken capture ${broken.lacks.join(", and ")}.`,
    notKept > 0 && `Bodies not kept whole as text in both runs, so not compared: ${notKept}.`,
    differences.json.tooDeep && `JSON below ${limits.valueDepth} levels was not compared.`,
    pairs.length === 0 && "The runs have no request in common.",
  ].filter(Boolean);
  const remarks = [
    `Requests in both runs: ${pairs.length}.`,
    working.origin !== broken.origin &&
      working.origin &&
      broken.origin &&
      `${working.origin} stands for ${broken.origin}.`,
    notJson > 0 && `Text bodies that are not JSON, so not compared: ${notJson}.`,
    unsteady > 0 && `Fields left out for changing within a run: ${unsteady}.`,
  ];
  const ranked = [...differences.found.values()].sort((a, b) => b.weight - a.weight || a.row - b.row);
  return {
    differences: ranked.slice(page.offset, page.offset + page.limit).map(({ weight: _, row: __, ...rest }) => rest),
    total: ranked.length,
    coverage: [...remarks, ...blindSpots].filter(Boolean).join(" "),
    complete: blindSpots.length === 0,
  };
}

export async function compareCaptures(
  working: CaptureView,
  broken: CaptureView,
  page: Page,
  signal?: AbortSignal,
): Promise<Comparison> {
  const comparison = await compareRuns(await readRun(working), await readRun(broken), page, signal);
  if (working.info.id !== broken.info.id) return comparison;
  return { ...comparison, coverage: `Both are the same capture. ${comparison.coverage}`, complete: false };
}
