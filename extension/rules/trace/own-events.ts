// Chromium's trace covers whole processes, which other tabs share. This keeps what is known to be one tab's.
import { isOfProfile, type ProfileNode, profileOf, type TraceEvent } from "./events.ts";

export interface Ownership {
  /** The id of the tab's top frame. */
  top: string;
  url: string;
  /** Whether a frame is the tab's, and in reach. */
  isOwnFrame(frame: string): boolean;
  isInReach(url: string): boolean;
}

const frameOf = ({ args }: TraceEvent): string | undefined =>
  args?.frame || args?.data?.frame || args?.beginData?.frame || undefined;
/** What only a page does. An SVG picture has a frame too, but does none of this. */
const pageWork = new Set(["CommitLoad", "EvaluateScript", "FunctionCall", "TimerFire"]);
const threadOf = ({ pid, tid }: TraceEvent): string => `${pid} ${tid}`;

/** Gives a function that finds the task which was running at a time. */
function taskFinder(events: TraceEvent[]): (time: number) => TraceEvent | undefined {
  const tasks: TraceEvent[] = [];
  const endOf = (task: TraceEvent | undefined): number => (task ? task.ts + (task.dur ?? 0) : -1);
  for (const event of events.filter(({ name }) => name === "RunTask").sort((a, b) => a.ts - b.ts))
    if (event.ts >= endOf(tasks.at(-1))) tasks.push(event);
  return (time) => {
    let [low, high] = [0, tasks.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((tasks[middle] as TraceEvent).ts <= time) low = middle + 1;
      else high = middle;
    }
    return time <= endOf(tasks[low - 1]) ? tasks[low - 1] : undefined;
  };
}

/** A CPU profile's samples name no frame. Those from other times become idle, and functions that only they saw go. */
function ownSamples(
  events: TraceEvent[],
  isOwnTime: (time: number) => boolean,
  { isInReach }: Ownership,
): TraceEvent[] {
  const [start, ...chunks] = events as [TraceEvent, ...TraceEvent[]];
  const nodes = new Map(
    chunks.flatMap(({ args }) => args?.data?.cpuProfile?.nodes ?? []).map((node) => [node.id, node]),
  );
  const timeDeltas = chunks.flatMap(({ args }) => args?.data?.timeDeltas ?? []);
  const idle: ProfileNode = { id: nodes.size + 1, parent: 1, callFrame: { functionName: "(idle)", scriptId: 0 } };
  while (nodes.has(idle.id)) idle.id++;
  nodes.set(idle.id, idle);
  let time = start.args?.data?.startTime ?? start.ts;
  const samples = chunks
    .flatMap(({ args }) => args?.data?.cpuProfile?.samples ?? [])
    .map((id, index) => {
      time += timeDeltas[index] ?? 0;
      return isOwnTime(time) ? id : idle.id;
    });
  const used = new Set<number | undefined>();
  for (const sample of samples)
    for (let id: number | undefined = sample; !used.has(id); id = nodes.get(id ?? 0)?.parent) used.add(id);
  const shown = [...nodes.values()]
    .filter(({ id }) => used.has(id))
    .map((node) => {
      const { url } = node.callFrame;
      return url && !isInReach(url) ? { ...node, callFrame: { functionName: "(out of reach)", scriptId: 0 } } : node;
    });
  const last = chunks.at(-1);
  return last ? [start, { ...last, args: { data: { cpuProfile: { nodes: shown, samples }, timeDeltas } } }] : [];
}

/** The events of one thread that runs the tab's top frame. */
function ownOnThread(events: TraceEvent[], profiles: TraceEvent[][], ownership: Ownership): TraceEvent[] {
  const { isOwnFrame, isInReach } = ownership;
  const taskAt = taskFinder(events);
  const [ownTasks, otherTasks] = [new Set<TraceEvent | undefined>(), new Set<TraceEvent | undefined>()];
  const otherPagesTasks = new Set<TraceEvent | undefined>();
  const ownRequests = new Set<string | undefined>();
  for (const event of events) {
    const frame = frameOf(event);
    if (frame) (isOwnFrame(frame) ? ownTasks : otherTasks).add(taskAt(event.ts));
    if (frame && !isOwnFrame(frame) && pageWork.has(event.name)) otherPagesTasks.add(taskAt(event.ts));
    const { requestId, url = "" } = event.args?.data ?? {};
    if (event.name === "ResourceSendRequest" && frame && isOwnFrame(frame) && isInReach(url))
      ownRequests.add(requestId);
  }
  // Work that names no frame, such as a promise's, is taken for the tab's only if no other page was seen here.
  const isOwnTime = (time: number): boolean => {
    const task = taskAt(time);
    if (task && ownTasks.has(task)) return !otherPagesTasks.has(task);
    return otherPagesTasks.size === 0 && !(task && otherTasks.has(task));
  };
  const kept = events.filter((event) => {
    const frame = frameOf(event);
    if (event.name.startsWith("Resource") && event.args?.data?.requestId)
      return ownRequests.has(event.args.data.requestId);
    return frame ? isOwnFrame(frame) : isOwnTime(event.ts);
  });
  return [...kept, ...profiles.flatMap((profile) => ownSamples(profile, isOwnTime, ownership))];
}

/** DevTools finds the page by these events of the browser's own process, which an extension's trace lacks. */
function startOf(events: TraceEvent[], { top: frame, url }: Ownership): TraceEvent[] {
  const first = events.reduce((a, b) => (b.ts > 0 && b.ts < a.ts ? b : a), events[0] as TraceEvent);
  if (!first) return [];
  const browser = { pid: 0, tid: 0, ts: first.ts };
  const page = { frame, url, name: "", processId: first.pid, isOutermostMainFrame: true, isInPrimaryMainFrame: true };
  const named = (name: string, value: string) => ({
    ...browser,
    cat: "__metadata",
    ph: "M",
    name,
    args: { name: value },
  });
  const started = { cat: "disabled-by-default-devtools.timeline", ph: "I", name: "TracingStartedInBrowser" };
  return [
    named("process_name", "Browser"),
    named("thread_name", "CrBrowserMain"),
    { ...browser, ...started, args: { data: { frames: [page] } } },
  ];
}

/** Keeps the main thread of the tab's page. */
export function ownEvents(events: TraceEvent[], given: Ownership): TraceEvent[] {
  // A frame may have been out of reach for a part of the time.
  const strayed = new Set(
    events.filter((event) => event.name === "CommitLoad" && !given.isInReach(event.args?.data?.url ?? "")).map(frameOf),
  );
  const ownership = { ...given, isOwnFrame: (frame: string) => given.isOwnFrame(frame) && !strayed.has(frame) };
  const { top } = ownership;
  const byThread = Map.groupBy(
    events.filter((event) => event.ph !== "M" && !isOfProfile(event)),
    threadOf,
  );
  const profiles = [...Map.groupBy(events.filter(isOfProfile), profileOf).values()];
  const names = events.filter(({ ph, name }) => ph === "M" && (name === "thread_name" || name === "process_name"));
  const mainThreads = names.filter(({ args }) => args?.name === "CrRendererMain").map(threadOf);

  const ofPage = [...new Set(mainThreads)].flatMap((thread) => {
    const onThread = byThread.get(thread) ?? [];
    if (!onThread.some((event) => frameOf(event) === top)) return [];
    const own = profiles.filter(([start]) => start?.name === "Profile" && threadOf(start) === thread);
    return ownOnThread(onThread, own, ownership);
  });
  const [threads, processes] = [new Set(ofPage.map(threadOf)), new Set(ofPage.map(({ pid }) => pid))];
  const isNamed = (event: TraceEvent) =>
    event.name === "thread_name" ? threads.has(threadOf(event)) : processes.has(event.pid);
  return [...names.filter(isNamed), ...startOf(ofPage, ownership), ...ofPage];
}
