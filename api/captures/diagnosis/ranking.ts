import { limits } from "../../contract/limits.ts";
import type { Finding } from "../../contract/operations/diagnosis.ts";
import { shorten } from "../../contract/paging.ts";
import { explainStatus } from "./api-errors.ts";
import { causes } from "./causes.ts";
import { explains } from "./consequences.ts";
import { type Fault, harmOf, isCosmetic, pathOf } from "./fault.ts";
import type { StoredRequests } from "./stored.ts";

const urlsKept = 10;
const consequencesShown = 3;
const consequenceChars = 120;
/** Consequences are sought for this many of the worst findings, and this many faults of each. */
const rootsTried = 20;

export interface Ranked {
  finding: Finding;
  faults: Fault[];
}

interface Group {
  faults: [Fault, ...Fault[]];
  harm: number;
  consequences: Group[];
}

/** Faults are one finding when one fix is likely to end them all. */
function kindOf(fault: Fault, index: number): string | number {
  const { cause, evidence, type, request, explanation, next } = fault;
  if (cause === "exception") return index;
  if (fault.logged) return `${cause} logged`;
  const detail = cause === "unknown" || cause === "api_error" ? evidence.replace(/\d+/g, "0") : "";
  const status = cause === "http_error" && `${request?.status} ${request?.method === "OPTIONS"} ${type === "fetch"}`;
  return `${cause} ${isCosmetic(fault)} ${detail} ${status} ${explanation} ${cause === "api_error" || next}`;
}

function grouped(faults: Fault[]): Group[] {
  const groups = new Map<string | number, Group>();
  for (const [index, fault] of faults.entries()) {
    const kind = kindOf(fault, index);
    const group = groups.get(kind);
    const harm = harmOf(fault);
    if (!group) groups.set(kind, { faults: [fault], harm, consequences: [] });
    else if (harm <= group.harm) group.faults.push(fault);
    else Object.assign(group, { faults: [fault, ...group.faults], harm });
  }
  return [...groups.values()].sort(worstFirst);
}

const worstFirst = (a: Group, b: Group): number => b.harm - a.harm || a.faults[0].time - b.faults[0].time;

/** A root takes the rank of the worst thing that it caused. */
function foldConsequences(groups: Group[]): Group[] {
  const left = new Set(groups);
  for (const root of groups.filter((group, rank) => rank < rootsTried || group.faults[0].leadsTo?.length)) {
    if (!left.has(root)) continue;
    const tried = root.faults.slice(0, rootsTried);
    for (const other of left) {
      if (other === root || !other.faults.every((fault) => tried.some((each) => explains(each, fault)))) continue;
      left.delete(other);
      root.consequences.push(other, ...other.consequences);
    }
    // A root whose consequences share a finding with other faults still comes before that finding.
    const caused = [
      ...root.consequences.map(({ harm }) => harm),
      ...tried.flatMap(({ leadsTo = [] }) => leadsTo.map(harmOf)),
    ];
    root.harm = caused.reduce((worst, harm) => Math.max(worst, harm + 1), root.harm);
  }
  return [...left].sort(worstFirst);
}

function consequenceText({ faults }: Group): string {
  const [{ cause, evidence, type, url }] = faults;
  const more = faults.length > 1 ? ` and ${faults.length - 1} more` : "";
  return shorten(
    type ? `${cause} ${pathOf(url)}${more}: ${evidence}` : (evidence.split("\n")[0] as string),
    consequenceChars,
  );
}

function findingOf({ faults, consequences }: Group, stored: StoredRequests | undefined): Finding {
  const [first] = faults;
  const { cause, stack, request } = first;
  const lead = { ...first, ...(cause === "http_error" && explainStatus(first, stored)) };
  let evidence = first.component ? `In ${first.component}: ${lead.evidence}` : lead.evidence;
  for (const other of faults)
    if (
      !evidence.includes(other.evidence) &&
      evidence.length < limits.evidenceChars / 2 &&
      !/^(hung|api_error)$/.test(cause)
    )
      evidence += `; ${other.evidence}`;
  const urls = [...new Set(faults.flatMap(({ url }) => url ?? []))];
  const types = [...new Set(faults.flatMap(({ type }) => type ?? []))];
  const texts = consequences.slice(0, consequencesShown).map(consequenceText);
  if (consequences.length > consequencesShown) texts.push(`${consequences.length - consequencesShown} more`);
  return {
    cause,
    count: faults.reduce((sum, { count }) => sum + count, 0),
    ...(types.length > 0 && { types }),
    urls: urls.slice(0, urlsKept),
    ...(urls.length > urlsKept && { moreUrls: true }),
    ...(request?.id && { request: request.id }),
    evidence,
    explanation: lead.explanation ?? causes[cause][1],
    next: lead.next ?? causes[cause][2],
    ...first.filter,
    ...(stack && { stack }),
    ...(texts.length > 0 && { consequences: texts }),
  };
}

/** Groups faults into findings, folds each consequence under its root, and gives the worst `limit`. */
export function ranked(faults: Fault[], limit: number, stored?: StoredRequests): { worst: Ranked[]; total: number } {
  const groups = foldConsequences(grouped(faults));
  return {
    worst: groups.slice(0, limit).map((group) => ({ finding: findingOf(group, stored), faults: group.faults })),
    total: groups.length,
  };
}
