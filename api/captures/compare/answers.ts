// Compares the bodies that two series of requests got.
import { limits } from "../../contract/limits.ts";
import { anyItem, type Change, type JsonComparer, typeOf } from "./json-changes.ts";
import { isReadable, notJson, parseJson, type Series } from "./pairing.ts";
import type { RunRequest } from "./run.ts";

/** How many answers were not compared, for each reason. */
export interface Skipped {
  notJson: number;
  notKept: number;
  /** Fields that changed within one run. */
  unsteady: number;
}

const succeeded = ({ response, cause }: RunRequest): boolean => !cause && (response?.status ?? 0) < 300 && !!response;
const isData = ({ request, response, received }: RunRequest): boolean =>
  /json/.test(received?.contentType ?? "") ||
  (request.resourceType === "fetch" && request.method !== "HEAD" && response?.status !== 204);

/** The newest last. */
function textsOf({ requests }: Series): string[] {
  const kept = requests.filter((each) => !each.cause && isReadable(each.received) && !each.pending);
  const texts = kept.slice(-limits.comparedRepeats).map(({ received }) => received?.text());
  return texts.filter((text) => text !== undefined);
}

/** A poll's field is a difference only if the working run held it steady, or the runs end on values of their own. */
function withoutUnsteady(changes: Change[], before: unknown[], after: unknown[], json: JsonComparer): Change[] {
  const pathsOf = (one: unknown, other: unknown): Set<string> =>
    new Set(json.changes(one, other).map(({ path }) => anyItem(path)));
  const movedIn = (values: unknown[]): Set<string> =>
    new Set(values.slice(0, -1).flatMap((value) => [...pathsOf(value, values.at(-1))]));
  const [movedBefore, movedAfter] = [movedIn(before), movedIn(after)];
  const crossed = [
    ...before.slice(0, -1).map((value) => pathsOf(value, after.at(-1))),
    ...after.slice(0, -1).map((value) => pathsOf(before.at(-1), value)),
  ];
  return changes.filter((change) => {
    const path = anyItem(change.path);
    if (!movedBefore.has(path) && (before.length > 1 || !movedAfter.has(path))) return true;
    const isCount = path.endsWith("[]") || (typeOf(change.before) === "number" && typeOf(change.after) === "number");
    return !isCount && crossed.every((paths) => paths.has(path));
  });
}

export function answerChanges(before: Series, after: Series, json: JsonComparer, skipped: Skipped): Change[] {
  const answered = [before, after].map(({ requests }) => requests.findLast(succeeded));
  const isUnchanged = [before, after].some(({ last }) => last.response?.status === 304);
  if (!answered.every(Boolean) && !isUnchanged) return [];
  if (!answered.some((each) => each && isData(each))) {
    if (answered.some((each) => each?.received && isReadable(each.received))) skipped.notJson++;
    return [];
  }
  const texts = [textsOf(before), textsOf(after)] as const;
  const [was, is] = [texts[0].at(-1), texts[1].at(-1)];
  if (was === undefined || is === undefined || (isUnchanged && !(was && is))) {
    skipped.notKept++;
    return [];
  }
  if (was === is) return [];
  const [old, now] = [parseJson(was), parseJson(is)];
  if (old === notJson && now === notJson) {
    skipped.notJson++;
    return [];
  }
  if (old === notJson || now === notJson)
    return [{ path: "", before: old === notJson ? was : old, after: now === notJson ? is : now }];
  const changes = json.changes(old, now);
  if (changes.length === 0 || texts[0].length + texts[1].length === 2) return changes;
  const values = (all: string[]): unknown[] => all.map(parseJson).filter((value) => value !== notJson);
  const steady = withoutUnsteady(changes, values(texts[0]), values(texts[1]), json);
  skipped.unsteady += changes.length - steady.length;
  return steady;
}
