import type { PageEvent } from "../../contract/events.ts";
import { limits } from "../../contract/limits.ts";
import { pathOf } from "../diagnosis/fault.ts";
import { pathShape, withoutNoise } from "./noise.ts";

type Said = Pick<PageEvent, "text" | "source"> & { cause?: string | undefined };

/** Two errors are the same if they share a key. Browsers word the engine's errors differently, but agree on the line. */
export function errorKeys({ text, source = "", cause }: Said, acrossBrowsers: boolean): string[] {
  const line = (text.slice(0, limits.evidenceChars).split("\n")[0] as string).replace(
    /^Uncaught (\(in promise\) )?/,
    "",
  );
  const words = withoutNoise(line.replace(/\w+:\/\/[^\s/]+/g, "")).replace(/\d+/g, "0");
  if (!acrossBrowsers) return [words];
  const [, file = "", number] = /^(.*?):(\d+):\d+$/.exec(source) ?? [];
  const name = /^(Type|Reference|Syntax|Range)Error/.exec(line)?.[0];
  const place = name && number && `${name} at ${pathShape(pathOf(file))}:${number}`;
  return [words, place, cause && `cause ${cause}`].filter((key) => typeof key === "string");
}

export function newErrors(before: PageEvent[], after: PageEvent[], acrossBrowsers: boolean): PageEvent[] {
  const known = new Set(before.flatMap((error) => errorKeys(error, acrossBrowsers)));
  return after.filter((error) => !errorKeys(error, acrossBrowsers).some((key) => known.has(key)));
}
