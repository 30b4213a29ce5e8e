import { limits } from "../../api/contract/limits.ts";
import { describeValue } from "./describe-value.ts";

/** Compiled code, as the source of a function, and how to report its result. */
export interface Program {
  /** By this it can be ended. The part before its colon is its group, which one agent's programs share. */
  id: string;
  source: string;
  awaitPromise: boolean;
  maxChars: number;
}

/** What compiled code looks at wherever it resumes. */
interface Run {
  ended: boolean;
}

/** Reports `<ok|cut|threw> <type> <json>`: one string, which crosses between worlds unchanged. */
export type Runner = (
  program: (run: Run) => unknown,
  id: string,
  awaitPromise: boolean,
  maxChars: number,
  report?: (outcome: string) => void,
) => Promise<string>;

/** Like `describeValue`, this is sent to pages as source text, so it refers to nothing outside itself. */
function makeRunner(describe: typeof describeValue, maxDepth: number, endEvent: string): Runner {
  const running: Record<string, Run> = {};
  // A group shares one flag, so that nothing is kept for each program that has finished.
  const groups: Record<string, Run> = {};
  const hearEnd = (event: Event): void => {
    const which: string = (event as CustomEvent).detail;
    if (groups[which]) groups[which].ended = true;
    else if (which === "all") for (const id in groups) (groups[id] as Run).ended = true;
    else if (which === "running") for (const id in running) (running[id] as Run).ended = true;
    else if (running[which]) running[which].ended = true;
    else running[which] = { ended: true };
  };
  window.addEventListener(endEvent, hearEnd);
  // `await` and not `Promise`, which pages replace.
  return async (program, id, awaitPromise, maxChars, report) => {
    // The end of a call can overtake its program.
    const group = id.split(":")[0] as string;
    groups[group] ??= running[group] ?? { ended: false };
    if (running[id] || groups[group].ended) return "";
    // `document.open()` removes listeners.
    window.addEventListener(endEvent, hearEnd);
    const [own, all] = [{ ended: false }, groups[group]];
    running[id] = own;
    let outcome: string;
    try {
      const ran = program({
        get ended() {
          return own.ended || all.ended;
        },
      });
      const [last] = (Array.isArray(ran) ? ran : await ran) as [unknown];
      const { type, json, truncated } = describe(awaitPromise ? await last : last, maxChars, maxDepth);
      outcome = `${truncated ? "cut" : "ok"} ${type.replaceAll(" ", "")} ${json}`;
    } catch (error) {
      const { type, json } = describe(error, 10_000, maxDepth);
      outcome = `threw ${type.replaceAll(" ", "")} ${json}`;
    }
    delete running[id];
    report?.(outcome);
    return outcome;
  };
}

/** An expression for a `Runner`. A document gets it once, and each program on its own, so that it sees none of these names. */
export const runnerSource = (endEvent: string): string =>
  `(${makeRunner})(${describeValue},${limits.valueDepth},${JSON.stringify(endEvent)})`;
