// What the look at the page shows.
import { limits } from "../../contract/limits.ts";
import type { Inspection, PageState } from "../../contract/page-state.ts";
import { shorten } from "../../contract/paging.ts";
import { type Fault, harmOf, seriousHarm } from "./fault.ts";
import type { Judged, StoredRequests } from "./stored.ts";
import { seconds } from "./unfinished.ts";

/** A build error is the root of whatever else fails. */
const overlayHarm = 96;
const labelsShown = 3;

const isBadFile = ({ cause, type }: Fault): boolean =>
  (cause === "http_error" || cause === "wrong_type") && (type === "script" || type === "stylesheet");

function overlayFault({ overlay, time }: PageState, others: Fault[]): Fault[] {
  if (!overlay) return [];
  const leadsTo = others.filter((other) => isBadFile(other) && other.request?.status === 500);
  // An overlay also shows a thrown error, whose own finding has the stack.
  const isThrown = others.some(({ stack, evidence }) => stack && overlay.includes(evidence.replace(/^.*?Error: /, "")));
  if (isThrown && leadsTo.length === 0) return [];
  // Compilers draw boxes around their messages, which cost many tokens.
  const evidence = shorten(
    overlay.replace(/[ \t\u2500-\u257f]+/g, " ").replace(/\s*\n\s*/g, "\n"),
    limits.evidenceChars,
  );
  const words = { explanation: "The dev server shows this error over the page.", next: "Fix the file that it names." };
  return [{ cause: "exception", evidence, count: 1, time, harm: overlayHarm, leadsTo, ...words }];
}

function staleWorkerFaults({ newerWorker, openedAt }: PageState, others: Fault[], stored?: StoredRequests): Fault[] {
  // An old page asks for files that the server no longer has.
  const leadsTo = others.filter(isBadFile);
  const reported = others.find(({ cause }) => cause === "stale_service_worker");
  if (reported) reported.leadsTo = leadsTo;
  if (reported || newerWorker?.state !== "waiting") return [];
  const { index } = stored ?? {};
  const fromNetwork = new Set(
    index?.select((row) => index.columns.servedBy.get(row) === "network").map((row) => index.url(row)),
  );
  for (const row of index?.select((each) => index.columns.servedBy.get(each) === "service_worker") ?? [])
    fromNetwork.delete(index?.url(row) as string);
  return newerWorker.cached
    .filter((url) => !fromNetwork.has(url))
    .map((url) => ({
      cause: "stale_service_worker",
      evidence: "a newer worker is waiting",
      count: 1,
      time: openedAt,
      url,
      leadsTo,
    }));
}

/** A capture has the request itself. Without one, the parser's place shows what it waits for. */
function stoppedParserFault({ stoppedAt: url, openedAt, time }: PageState, others: Fault[]): Fault[] {
  if (!url || time - openedAt < limits.hungMs || others.some((other) => other.url === url)) return [];
  const evidence = `the page still waits for it, ${seconds(time - openedAt)} after it began`;
  return [{ cause: "hung", evidence, count: 1, time: openedAt, url, type: "script" }];
}

export function hiddenElementFaults({ hidden, page }: Inspection): Fault[] {
  if (!hidden?.elements.length) return [];
  const { elements, ...filter } = hidden;
  const labels = elements.slice(0, labelsShown).map(({ label }) => label);
  return [
    {
      cause: "hidden_by_extension",
      evidence: labels.join("; "),
      count: elements.length,
      time: page?.time ?? 0,
      filter,
    },
  ];
}

export function pageFaults(page: PageState, others: Fault[], stored?: StoredRequests): Judged {
  const faults = [
    ...overlayFault(page, others),
    ...staleWorkerFaults(page, others, stored),
    ...stoppedParserFault(page, others),
  ];
  const { blank, blankFrame, waiting, drawsFrames, loadedForMs, url, time } = page;
  const isExplained = [...others, ...faults].some((fault) => harmOf(fault) >= seriousHarm);
  if (isExplained) return { faults, blindSpots: [] };
  if (loadedForMs === undefined) return { faults, blindSpots: ["The page was still loading."] };
  if (blank && drawsFrames)
    return { faults: [{ cause: "blank_page", evidence: blank, count: 1, time, url }], blindSpots: [] };
  if (blankFrame) {
    // Beside other content, an empty frame may be meant, as a preview is before anything is typed.
    if (page.hasContent || !drawsFrames)
      return { faults, blindSpots: [`The frame ${shorten(blankFrame.url, 100)} is blank.`] };
    const evidence = `in its main frame, ${blankFrame.why}`;
    return { faults: [{ cause: "blank_page", evidence, count: 1, time, url: blankFrame.url }], blindSpots: [] };
  }
  const shows = blank ? "is blank" : waiting && `still shows ${waiting}`;
  const excuse = drawsFrames ? "" : ", but it may only be waiting to be drawn, since its tab drew no frames";
  return { faults, blindSpots: shows ? [`The page ${shows}${excuse}.`] : [] };
}
