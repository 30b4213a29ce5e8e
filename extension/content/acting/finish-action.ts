import { nextTask } from "../dom/next-task.ts";
import type { ContentCalls, RunningCall } from "../protocol.ts";
import { disarmGuard } from "./press-guard.ts";
import { stoppedSubmit } from "./stopped-submit.ts";

/** Lets the page react to an action's input, then says whether the press arrived and where the document is going. */
export async function finishAction(
  { tasks }: ContentCalls["finishAction"][0],
  call: RunningCall,
): Promise<ContentCalls["finishAction"][1]> {
  for (let task = 0; task < tasks; task++) await nextTask();
  return {
    ...(await disarmGuard(call)),
    notSent: await stoppedSubmit(call),
    url: location.href,
    leavingFor: call.leavingFor(),
  };
}
