import { nextTask } from "../dom/next-task.ts";
import type { ContentCalls, Turn } from "../protocol.ts";
import { disarmGuard } from "./press-guard.ts";

/** Lets the page react to an action's input, then says whether the press arrived and where the document is going. */
export async function finishAction(
  { tasks }: ContentCalls["aftermath"][0],
  turn: Turn,
): Promise<ContentCalls["aftermath"][1]> {
  for (let task = 0; task < tasks; task++) await nextTask();
  return { ...(await disarmGuard(turn)), url: location.href, leavingFor: turn.leavingFor() };
}
