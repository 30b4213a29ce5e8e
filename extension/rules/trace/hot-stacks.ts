import type { LongTask } from "../../../api/contract/link/measurement.ts";
import type { ProfileNode, TraceEvent } from "./events.ts";

type Frame = ProfileNode["callFrame"];

/** Each stack that the profiler saw, innermost frame first, with the most often seen first. */
function stacksIn(events: TraceEvent[]): Frame[][] {
  const seen = events.flatMap(({ name, args }) => {
    const { nodes = [], samples = [] } = (name === "ProfileChunk" && args?.data?.cpuProfile) || {};
    const byId = new Map(nodes.map((node) => [node.id, node]));
    const ancestry = (id: number | undefined): ProfileNode[] => {
      const all: ProfileNode[] = [];
      for (let node = byId.get(id ?? 0); node; node = byId.get(node.parent ?? 0))
        if (node.callFrame.url) all.push(node);
      return all;
    };
    // Time in the browser's own functions counts for the script that called them.
    const counts = new Map<number | undefined, number>();
    for (const [sample, same] of Map.groupBy(samples, (id) => id)) {
      const id = ancestry(sample)[0]?.id;
      counts.set(id, (counts.get(id) ?? 0) + same.length);
    }
    return Array.from(counts, ([id, count]) => ({ count, frames: ancestry(id).map(({ callFrame }) => callFrame) }));
  });
  return seen.sort((a, b) => b.count - a.count).map(({ frames }) => frames);
}

/** A page is told only which function the browser called. The profile says where the time went from there. */
export function withHotStacks(tasks: LongTask[], ownEvents: TraceEvent[]): LongTask[] {
  const stacks = stacksIn(ownEvents);
  return tasks.map((task) => {
    const ofScript = stacks.filter((frames) => task.url && frames.at(-1)?.url === task.url);
    const frames = ofScript.find((each) => each.at(-1)?.functionName === task.name);
    const lines = frames?.map(({ functionName, url, lineNumber = 0, columnNumber = 0 }) => {
      const place = `${url}:${lineNumber + 1}:${columnNumber + 1}`;
      return functionName ? `at ${functionName} (${place})` : `at ${place}`;
    });
    return { ...task, stack: lines?.join("\n") };
  });
}
