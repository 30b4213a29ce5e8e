import { limits } from "../../contract/limits.ts";
import { REDACTED } from "../../contract/redaction/redact.ts";
import { groupBy } from "./group-by.ts";
import { isSameValue, steadyPart, withoutNoise } from "./noise.ts";

export interface Change {
  path: string;
  /** Undefined where the field or the item is absent. */
  before: unknown;
  after: unknown;
}

type Fields = Record<string, unknown>;

export const typeOf = (value: unknown): string =>
  value === null ? "null" : Array.isArray(value) ? "array" : typeof value;

/** A path that stands for the same field of every item. */
export const anyItem = (path: string): string => path.replace(/\[\d+\]/g, "[]");

const fieldOf = (value: unknown, name: string): unknown =>
  typeOf(value) === "object" && Object.hasOwn(value as Fields, name) ? (value as Fields)[name] : undefined;

/** More items than this are not each tried against each. */
const itemsTried = 50;

/** Finds the changes between JSON values, leaving out noise and the order of items. */
export class JsonComparer {
  /** Something was nested too deeply to be compared. */
  tooDeep = false;

  /** `localize` takes the two pages' origins out of a text. */
  constructor(private readonly localize: (text: string) => string = (text) => text) {}

  changes(before: unknown, after: unknown): Change[] {
    const found: Change[] = [];
    this.walk(before, after, "", "", 0, found);
    return found;
  }

  /** Equal for values that differ only in noise and order. */
  fingerprint(value: unknown, name = "", depth = 0): string {
    if (typeof value === "string") return JSON.stringify(steadyPart(name, this.localize(value)));
    if (typeof value === "number") return String(steadyPart(name, value));
    if (typeof value !== "object" || !value) return String(value);
    if (this.isTooDeep(depth)) return "";
    const parts = Array.isArray(value)
      ? value.map((item) => this.fingerprint(item, name, depth + 1))
      : Object.entries(value).map(([key, item]) => `${withoutNoise(key)}:${this.fingerprint(item, key, depth + 1)}`);
    return `${typeOf(value)}(${parts.sort()})`;
  }

  private isTooDeep(depth: number): boolean {
    this.tooDeep ||= depth > limits.valueDepth;
    return depth > limits.valueDepth;
  }

  /** The quick test, which takes order as it comes. */
  private isAlike(before: unknown, after: unknown, name: string, depth: number): boolean {
    if (before === after) return true;
    if (before === undefined || after === undefined) return false;
    if (before === REDACTED || after === REDACTED) return !!before && !!after;
    if (typeOf(before) !== typeOf(after) || typeof before === "boolean") return false;
    if (typeof before === "number") return isSameValue(name, before, after as number);
    if (typeof before === "string") return isSameValue(name, this.localize(before), this.localize(after as string));
    if (this.isTooDeep(depth)) return true;
    if (Array.isArray(before)) {
      const others = after as unknown[];
      return (
        before.length === others.length && before.every((item, at) => this.isAlike(item, others[at], name, depth + 1))
      );
    }
    const keys = Object.keys(before as Fields);
    return (
      keys.length === Object.keys(after as Fields).length &&
      keys.every((key) => this.isAlike((before as Fields)[key], (after as Fields)[key], key, depth + 1))
    );
  }

  private walk(before: unknown, after: unknown, path: string, name: string, depth: number, found: Change[]): void {
    if (this.isAlike(before, after, name, depth)) return;
    if (Array.isArray(before) && Array.isArray(after)) {
      for (const [from, to] of this.pairItems(before, after, name, depth + 1))
        this.walk(before[from], after[to], `${path}[${to < 0 ? from : to}]`, name, depth + 1, found);
    } else if (typeOf(before) === "object" && typeOf(after) === "object") {
      const into = (from: string | undefined, to: string | undefined): void => {
        const key = (to ?? from) as string;
        const step = /^[\w$@-]+$/.test(key) ? `${path && "."}${key}` : `[${JSON.stringify(key)}]`;
        const [was, is] = [
          from === undefined ? from : fieldOf(before, from),
          to === undefined ? to : fieldOf(after, to),
        ];
        this.walk(was, is, path + step, key, depth + 1, found);
      };
      // Fields that are named by random ids are the items of a list.
      const ownIds = (one: unknown, other: unknown): string[] =>
        Object.keys(one as Fields).filter((key) => fieldOf(other, key) === undefined && withoutNoise(key) !== key);
      const [gone, come] = [ownIds(before, after), ownIds(after, before)];
      const items = (keys: string[], of: unknown): unknown[] => keys.map((key) => fieldOf(of, key));
      for (const [from, to] of this.pairItems(items(gone, before), items(come, after), name, depth + 1))
        into(gone[from], come[to]);
      const paired = new Set([...gone, ...come]);
      for (const key of Object.keys({ ...(before as Fields), ...(after as Fields) }))
        if (!paired.has(key)) into(key, key);
    } else found.push({ path, before, after });
  }

  /** Pairs of indexes, with -1 for an item that one side lacks. */
  private pairItems(before: unknown[], after: unknown[], name: string, depth: number): [number, number][] {
    const pairs: [number, number][] = [];
    const [gone, come] = [new Set(before.keys()), new Set(after.keys())];
    const pair = (from: number, to: number): void => {
      pairs.push([from, to]);
      gone.delete(from);
      come.delete(to);
    };
    const pairBy = (keyOf: (item: unknown) => unknown): void => {
      const waiting = groupBy([...gone].reverse(), (from) => keyOf(before[from]));
      waiting.delete(undefined);
      for (const to of come) {
        const from = waiting.get(keyOf(after[to]))?.pop();
        if (from !== undefined) pair(from, to);
      }
    };
    const idOf = (item: unknown): unknown => fieldOf(item, "id") ?? fieldOf(item, "_id") ?? fieldOf(item, "key");
    // Ids that a server counts up overlap between runs by chance, so they come first only when all are the same.
    const ids = new Set(before.map(idOf));
    if (after.length === before.length && after.every((item) => ids.has(idOf(item)))) pairBy(idOf);
    pairBy((item) => this.fingerprint(item, name, depth));
    pairBy(idOf);
    if (gone.size > 0 && Math.max(gone.size, come.size) <= itemsTried) {
      const fieldsOf = (item: unknown): string[] =>
        typeOf(item) === "object"
          ? Object.entries(item as Fields).map(([key, value]) => `${key}:${this.fingerprint(value, key, depth + 1)}`)
          : [];
      const known = new Map(Array.from(gone, (from) => [from, new Set(fieldsOf(before[from]))]));
      const likeness = [...come].flatMap((to) => {
        const fields = fieldsOf(after[to]);
        return Array.from(known, ([from, own]) => ({
          from,
          to,
          shared: fields.filter((each) => own.has(each)).length,
        }));
      });
      for (const { from, to } of likeness.sort((a, b) => b.shared - a.shared))
        if (gone.has(from) && come.has(to)) pair(from, to);
    }
    for (const field of ["name", "title"]) pairBy((item) => fieldOf(item, field));
    pairBy(() => true);
    for (const from of gone) pairs.push([from, -1]);
    for (const to of come) pairs.push([-1, to]);
    return pairs;
  }
}
