// A page knows only its own secrets, and the background would not recognise the part of another that a cut has left.
// So each cut is noted, and the background sees the whole text before an answer leaves.
import { clip } from "../../../api/contract/paging.ts";
import { withMargin } from "../../rules/margin.ts";
import { clipRedacted } from "../../rules/safe-cuts.ts";
import type { RunningCall } from "../protocol.ts";

const cuts = new Map<string, { short: string; whole: string; maxChars: number }>();

export function noteCut(text: string, short: string, maxChars: number): void {
  const whole = clip(text, withMargin(maxChars));
  if (short.endsWith("…")) cuts.set(`${maxChars} ${whole}`, { short, whole, maxChars });
}

export const hasCuts = (): boolean => cuts.size > 0;

export const forgetCuts = (): void => cuts.clear();

const quoted = (text: string): string => JSON.stringify(text).slice(1, -1);

/** Gives `answer` with each text that was cut through a secret redacted, and cut again. */
export async function mendCuts<Answer>(answer: Answer, show: RunningCall["show"]): Promise<Answer> {
  const noted = [...cuts.values()];
  const shown = await show(noted.map(({ whole }) => whole));
  let json: string | undefined;
  for (const [index, { short, whole, maxChars }] of noted.entries()) {
    const clean = shown[index] ?? "";
    if (clean.startsWith(short.slice(0, -1))) continue;
    const safe = `${clipRedacted(whole, clean, maxChars - 1)}…`;
    // A label may itself be in quotes, within the answer's text.
    json = (json ?? JSON.stringify(answer))
      .replaceAll(quoted(quoted(short)), () => quoted(quoted(safe)))
      .replaceAll(quoted(short), () => quoted(safe));
  }
  return json ? JSON.parse(json) : answer;
}
