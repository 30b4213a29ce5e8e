import { limits } from "../../../api/contract/limits.ts";
import { type KnownSecrets, knownSecrets } from "../../../api/contract/redaction/known-secrets.ts";
import type { FieldSecrets } from "../../content/protocol.ts";
import { formsOf } from "../../rules/secret-fields.ts";

/**
 * Which values to look for. `drafts` adds what a field held on the way to its value, which a page may send or log, but
 * which would spell the value out if it were hidden in other text. `unguessable` is for text that the caller chose.
 */
export type Scope = "usual" | "drafts" | "unguessable";

const shortestDraft = 6;
const shortestUnguessable = 10;

/** Puts `value` last in a set that forgets its oldest, and says whether it is new. */
function remember(set: Set<string>, value: string, most: number): boolean {
  const isNew = !set.delete(value);
  set.add(value);
  if (set.size > most) set.delete(set.values().next().value as string);
  return isNew;
}

/** The values that are known to be secrets. They are hidden in every tab, and the names of fields only in their own. */
export class SecretMemory {
  private readonly holding = new Map<object, string[]>();
  private readonly held: Set<string>;
  private readonly drafts = new Set<string>();
  private readonly cookies = new Set<string>();
  private readonly names = new Map<number, Set<string>>();
  private readonly compiled = new Map<string, KnownSecrets>();

  constructor(held: string[] = []) {
    this.held = new Set(held);
  }

  /** What secret fields hold or held. */
  get values(): string[] {
    return [...new Set([...this.held, ...[...this.holding.values()].flat()])];
  }

  /** Takes all that one document's fields hold now. */
  fieldsHold(document: object, tabId: number, { values, names }: FieldSecrets): void {
    for (const old of this.holding.get(document) ?? []) {
      if (values.includes(old)) continue;
      if (![...values, ...this.held].some((value) => value !== old && value.startsWith(old)))
        remember(this.held, old, limits.secretValues);
      else if (old.length >= shortestDraft) remember(this.drafts, old, limits.secretFields);
    }
    if (values.length > 0) this.holding.set(document, values);
    else this.holding.delete(document);
    for (const name of names) {
      if (!this.names.has(tabId)) this.names.set(tabId, new Set());
      remember(this.names.get(tabId) as Set<string>, name, limits.secretFields);
    }
    this.compiled.clear();
  }

  addValue(value: string): void {
    if (remember(this.held, value.slice(0, limits.secretChars), limits.secretValues)) this.compiled.clear();
  }

  documentGone(document: object): void {
    for (const value of this.holding.get(document) ?? []) remember(this.held, value, limits.secretValues);
    this.holding.delete(document);
  }

  forgetNames(tabId: number): void {
    if (this.names.delete(tabId)) this.compiled.clear();
  }

  addCookie(pair: string): void {
    if (remember(this.cookies, pair.trim().slice(0, limits.secretChars), limits.secretCookies)) this.compiled.clear();
  }

  /** Learns the cookies in header lines. */
  addHeaders(lines: readonly string[] = []): void {
    for (const line of lines) {
      const [, set, pairs] = /^(set-)?cookie:(.*)/is.exec(line) ?? [];
      for (const pair of pairs?.split(";", set ? 1 : undefined) ?? []) this.addCookie(pair);
    }
  }

  known(tabId: number, scope: Scope = "usual"): KnownSecrets {
    const names = this.names.get(tabId);
    const key = `${names ? tabId : ""} ${scope}`;
    let known = this.compiled.get(key);
    if (!known) {
      const values = [...this.values, ...(scope === "drafts" ? this.drafts : [])].flatMap(formsOf);
      const long = scope === "unguessable" ? values.filter(({ length }) => length >= shortestUnguessable) : values;
      known = knownSecrets({ values: long, cookies: this.cookies, names: names ?? [] });
      this.compiled.set(key, known);
    }
    return known;
  }
}
