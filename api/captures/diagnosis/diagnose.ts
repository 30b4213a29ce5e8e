import type { Recollection } from "../../contract/link/calls.ts";
import type { DialogSeen } from "../../contract/operations/actions.ts";
import type { Diagnosis } from "../../contract/operations/diagnosis.ts";
import type { Inspection } from "../../contract/page-state.ts";
import { indexOf } from "../indexes.ts";
import type { CaptureView } from "../view.ts";
import { apiErrors } from "./api-errors.ts";
import { answersTakenForJson } from "./bad-json.ts";
import { addRules, blameBlocker, type FindRules } from "./blockers.ts";
import { type Fault, pathOf } from "./fault.ts";
import { Findings } from "./findings.ts";
import { withKnownErrors } from "./known-errors.ts";
import { hiddenElementFaults, pageFaults } from "./page-faults.ts";
import { ranked } from "./ranking.ts";
import { emptyFiles, failedIntegrity, wrongTypes } from "./refused-files.ts";
import { withoutRoutine } from "./routine.ts";
import { StoredRequests } from "./stored.ts";
import { hungRequests } from "./unfinished.ts";

type Sentence = string | 0 | false | undefined;

interface Evidence {
  faults: Fault[];
  inspection: Inspection;
  stored?: StoredRequests;
  /** What was looked at. */
  seen: Sentence[];
  /** Each is a way in which a fault could have gone unseen. */
  blindSpots: Sentence[];
}

export interface Options {
  limit: number;
  findRules?: FindRules;
  /** Why the load that the capture watched did not finish. */
  reloadError?: string | undefined;
  /** What the page asked during that load. */
  dialog?: DialogSeen | undefined;
}

export const notInspected: Inspection = { notes: ["The page itself was not looked at."] };
const noRules: FindRules = async () => ({ fields: [], notes: [] });

async function conclude(evidence: Evidence, { limit, findRules = noRules }: Options): Promise<Diagnosis> {
  const { inspection, stored, seen, blindSpots } = evidence;
  const { page } = inspection;
  const all = [...withKnownErrors(evidence.faults), ...hiddenElementFaults(inspection)];
  const { faults, remarks } = withoutRoutine(all, stored, page);
  await blameBlocker(faults, page, findRules);
  const shown = page && pageFaults(page, faults, stored);
  const { worst, total } = ranked([...faults, ...(shown?.faults ?? [])], limit, stored);
  const onRules = await addRules(worst, page, findRules);
  const findings = worst.map(({ finding }) => finding);
  const blind = [...blindSpots, ...inspection.notes, ...(shown?.blindSpots ?? [])].filter(Boolean);
  const isBlank = page?.blank && page.drawsFrames && findings[0]?.cause !== "blank_page";
  const sentences = new Set([...seen, isBlank && "The page is blank.", ...remarks, ...blind, ...onRules]);
  return { findings, total, coverage: [...sentences].filter(Boolean).join(" "), complete: blind.length === 0 };
}

const ungroupedIn = ({ ungrouped }: Findings): Sentence => ungrouped && `${ungrouped} further errors are not grouped.`;

/** What a browser remembers is never all that happened, so its `coverage` is a blind spot. */
export function diagnoseRecollection(
  { events, coverage }: Recollection,
  inspection: Inspection,
  options: Options,
): Promise<Diagnosis> {
  const findings = new Findings();
  findings.addAll(events);
  const blindSpots = [coverage, ungroupedIn(findings)];
  return conclude({ faults: findings.faults(), inspection, seen: [], blindSpots }, options);
}

export async function diagnoseCapture(capture: CaptureView, options: Options): Promise<Diagnosis> {
  const earlier = capture.sieve();
  const before = capture.readBefore(earlier);
  const inspection = capture.readInspection() ?? notInspected;
  const { page } = inspection;
  const { findings, requests, withheld } = await indexOf(capture);
  const { stopReason, stoppedAt, bodies } = capture.info;
  const stored = new StoredRequests(capture, requests);

  const mistyped = wrongTypes(findings.doubtfulFiles, stored, page);
  const mistypedRows = new Set(mistyped.map(({ request }) => request?.row));
  const mistypedUrls = new Set(mistyped.map(({ url }) => url));
  const integrity = failedIntegrity(stored, page);
  const inBodies = await apiErrors(stored, bodies !== "none");
  const hung = hungRequests(stored, page, stoppedAt ? Date.parse(stoppedAt) : Date.now());
  const reported = findings.faults().filter(({ request }) => !mistypedRows.has(request?.row));
  const unparsed = answersTakenForJson(reported, stored);
  const faults = [
    ...mistyped,
    ...reported,
    ...integrity.faults.filter(({ url }) => !mistypedUrls.has(url) && !reported.some((other) => other.url === url)),
    ...unparsed,
    ...(await findings.cookies.rejected(reported)),
    ...inBodies.faults.filter(({ request }) => !unparsed.some((other) => other.request?.row === request?.row)),
    ...hung.faults,
  ];
  const empty = emptyFiles(stored, page, faults);
  faults.push(...empty.faults);

  const { dialog } = options;
  const { doubtfulPost } = findings;
  const leftOut = withheld.events + earlier.withheld.events;
  const unfinished = requests.fold.pending().length;
  const seen = [
    `Requests captured: ${requests.size}${unfinished ? `, ${unfinished} unfinished` : ""}.`,
    findings.patched.size && "Patches were applied, and may be the cause.",
  ];
  const blindSpots = [
    before && `The capture began after the page did. ${before.coverage}`,
    findings.gaps && `Some events are missing: see its ${findings.gaps} gaps.`,
    requests.damagedLines && `${requests.damagedLines} lines of its log are damaged.`,
    leftOut && `Events of blocked sites left out: ${leftOut}.`,
    stopReason && stopReason !== "requested" && `It ended early: ${stopReason}.`,
    page?.isFirefox && findings.hasWorkers && "Firefox does not show the errors and console lines of workers.",
    page?.isFirefox &&
      doubtfulPost &&
      !doubtfulPost.cause &&
      `Firefox does not say whether the page could read the POST to ${pathOf(doubtfulPost.request.url)}, which has no CORS header.`,
    ...[integrity, inBodies, hung, empty].flatMap((judged) => judged.blindSpots),
    options.reloadError,
    dialog &&
      `As it loaded, the page showed a dialog, which was ${dialog.state}: ${dialog.type} ${JSON.stringify(dialog.message)}.`,
    ungroupedIn(findings),
  ];
  return conclude({ faults, inspection, stored, seen, blindSpots }, options);
}
