import { type Failure, toFailure } from "../../../api/contract/errors.ts";
import type { Omissions } from "../../../api/contract/operations/reading.ts";
import type { Call } from "../lifetime/call.ts";
import { framesOf } from "../tabs/frames.ts";
import type { Address, DocumentParts } from "./documents.ts";
import { topOf } from "./documents.ts";

export type FrameAnswer<T> = { id: number; url: string } & ({ value: T } | { error: Failure });

export interface FrameAnswers<T> {
  answers: FrameAnswer<T>[];
  hiddenFrames: number | undefined;
}

/** Works on every frame in reach at once. A frame that fails or hangs costs only its own answer. */
export async function eachFrame<T>(
  call: Call,
  { tabs, grants, documents }: DocumentParts,
  work: (address: Address) => Promise<T>,
  patienceMs = Number.POSITIVE_INFINITY,
): Promise<FrameAnswers<T>> {
  const { tabId } = call;
  await tabs.page(tabId);
  await documents.ask(topOf(tabId), "settle", {}, call);
  const all = await framesOf(tabId);
  const frames = all.filter(({ places }) => grants.reaches(tabId, places, call.agent.id));
  const budget = Math.min(patienceMs, call.remainingMs * 0.9);
  const answers = await Promise.all(
    frames.map(async ({ id, url }): Promise<FrameAnswer<T>> => {
      const outcome = work({ tabId, frameId: id }).then(
        (value) => ({ value }),
        (error) => ({ error: toFailure(error) }),
      );
      return {
        id,
        url,
        ...((await call.atMost(budget, outcome)) ?? { error: toFailure(call.timeout()) }),
      };
    }),
  );
  await tabs.get(tabId);
  return { answers, hiddenFrames: all.length - frames.length || undefined };
}

/** Reads the top frame, or all frames. The top frame's failure is the call's; another's is listed. */
export async function readFrames<T extends { loading: boolean }>(
  frames: boolean,
  call: Call,
  parts: DocumentParts,
  read: (address: Address) => Promise<T>,
): Promise<{ top: T; others: { id: number; url: string; value: T }[]; omissions: Omissions }> {
  const top = await read(topOf(call.tabId));
  const undrawn = parts.documents.isUndrawn(call.tabId);
  if (!frames) return { top, others: [], omissions: { loading: top.loading || undefined, undrawn } };
  const { answers, hiddenFrames } = await eachFrame(call, parts, async (address) =>
    address.frameId === 0 ? top : read(address),
  );
  const others = answers.filter((answer) => "value" in answer).filter(({ id }) => id !== 0);
  const unread = answers.filter((answer) => "error" in answer);
  const loading = top.loading || others.some(({ value }) => value.loading) || undefined;
  return {
    top,
    others,
    omissions: { loading, undrawn, hiddenFrames, unreadFrames: unread.length > 0 ? unread : undefined },
  };
}
