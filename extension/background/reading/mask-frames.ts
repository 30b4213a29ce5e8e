import { PillionError } from "../../../api/contract/errors.ts";
import type { Places } from "../../rules/reach.ts";
import { DocumentGone } from "../documents/document-port.ts";
import type { DocumentParts } from "../documents/documents.ts";
import { pairFrames } from "../documents/locate.ts";
import type { Call } from "../lifetime/call.ts";
import { framesOf } from "../tabs/frames.ts";

/** Takes a picture while the frames that are out of reach are blanked, as they stay until the call ends. Gives how many those were. */
export async function withFramesMasked(
  call: Call,
  parts: DocumentParts,
  take: () => Promise<string>,
): Promise<[string, number]> {
  const { grants, documents } = parts;
  const { tabId } = call;
  const reaches = (places: Places): boolean => grants.reaches(tabId, places, call.agent.id);
  const hiddenNow = async () =>
    grants.rules.blocked.length + grants.rules.stops.length > 0
      ? (await framesOf(tabId)).filter(({ places }) => !reaches(places) && reaches(places.slice(0, -1)))
      : [];
  const hidden = await hiddenNow();
  const parents = [...new Set(hidden.map(({ parent }) => parent ?? 0))];
  const masked = await Promise.all(
    parents.map((frameId) =>
      documents.read({ tabId, frameId }, call, async (doc) => {
        await pairFrames(doc, call, parts);
        return { doc, worked: await doc.ask("maskFrames", {}, call) };
      }),
    ),
  );
  if (masked.some(({ worked }) => !worked)) {
    throw new PillionError(
      "site_not_allowed",
      "The page holds a frame that is out of reach and cannot be masked.",
      "Use a snapshot instead.",
    );
  }
  const picture = await take();
  const newcomers = (await hiddenNow()).filter(({ id }) => !hidden.some((each) => each.id === id));
  // A document whose port has closed has taken its masks off.
  if (newcomers.length > 0 || masked.some(({ doc }) => !doc.isAlive)) throw new DocumentGone();
  return [picture, hidden.length];
}
