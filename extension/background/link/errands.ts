import { PillionError } from "../../../api/contract/errors.ts";
import type { Errand, ErrandResults } from "../../../api/contract/link/errands.ts";
import { releaseAll } from "../lifetime/signal.ts";
import type { Link } from "./link.ts";

const notConnected = (): PillionError =>
  new PillionError("no_bridge", "The bridge is not connected.", "Start it, and switch pillion on.");

let lastErrand = 0;

/** Has the bridge do something for the user. */
export function sendErrand<Wanted extends Errand>(link: Link, errand: Wanted): Promise<ErrandResults[Wanted["do"]]> {
  if (!link.connected) return Promise.reject(notConnected());
  const id = ++lastErrand;
  const { promise, resolve, reject } = Promise.withResolvers<never>();
  const releases = [
    link.dropped.on(() => reject(notConnected())),
    link.errandDone.on((answer) => {
      if (answer.id !== id) return;
      if (answer.error) reject(PillionError.from(answer.error));
      else resolve(answer.value as never);
    }),
  ];
  link.send({ type: "errand", id, errand });
  return promise.finally(releaseAll(...releases));
}
