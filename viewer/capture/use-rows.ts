import { useLayoutEffect, useState } from "preact/hooks";
import { type Failure, toFailure } from "../../api/contract/errors.ts";
import { waits } from "../../api/contract/limits.ts";
import { Rows } from "./rows.ts";
import { type CaptureSource, nextTask } from "./source.ts";

interface Progress {
  rows: Rows;
  events: number;
  damaged: number;
  isWhole: boolean;
  failure?: Failure;
}

const nothing = (): Progress => ({ rows: new Rows(), events: 0, damaged: 0, isWhole: false });

/** Reads a capture in short tasks, and draws what has come so far. */
export function useRows(source: CaptureSource): Progress & { again(): void } {
  const [shown, show] = useState(nothing);
  const [round, setRound] = useState(0);
  useLayoutEffect(() => {
    const leaving = new AbortController();
    const progress = nothing();
    let timer: number | undefined;
    const draw = (): void => {
      clearTimeout(timer);
      timer = undefined;
      if (!leaving.signal.aborted) show({ ...progress });
    };
    const read = async (): Promise<void> => {
      for await (const { events, damaged = 0 } of source.events(leaving.signal)) {
        if (leaving.signal.aborted) return;
        const isFirst = progress.events === 0;
        for (const event of events) progress.rows.add(event);
        progress.events += events.length;
        progress.damaged += damaged;
        if (isFirst) draw();
        else timer ??= setTimeout(draw, waits.viewerDrawMs);
        await nextTask();
      }
      progress.isWhole = true;
    };
    void read()
      .catch((error) => Object.assign(progress, { failure: toFailure(error) }))
      .then(draw);
    return () => leaving.abort();
  }, [source, round]);
  return { ...shown, again: () => setRound(round + 1) };
}
