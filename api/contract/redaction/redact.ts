import * as byName from "./by-name.ts";
import type { KnownSecrets } from "./known-secrets.ts";

export const REDACTED: string = byName.REDACTED;

const named = (text: string, known?: KnownSecrets): string => (known ? byName.redactNamed(text, known.names) : text);

export function redact(text: string, known?: KnownSecrets): string {
  return byName.redact(named(text, known));
}

export function redactUrl(url: string, known?: KnownSecrets): string {
  return redact(url, known);
}

export function redactHeader(line: string, known?: KnownSecrets): string {
  return byName.redactHeader(named(line, known));
}

export function redactBody(body: string, contentType: string, known?: KnownSecrets): { text: string; count: number } {
  const text = byName.redactBody(named(body, known), contentType);
  return { text, count: text.split(REDACTED).length - body.split(REDACTED).length };
}

export function redactValue<Value>(value: Value, known?: KnownSecrets): Value {
  const walk = (part: unknown, name: string): unknown => {
    if (typeof part === "string") return /headers$/i.test(name) ? redactHeader(part, known) : redact(part, known);
    if (Array.isArray(part)) return part.map((item) => walk(item, name));
    if (typeof part !== "object" || !part) return part;
    return Object.fromEntries(Object.entries(part).map(([key, item]) => [key, walk(item, key)]));
  };
  return walk(value, "") as Value;
}
