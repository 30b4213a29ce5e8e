import { limits } from "../../contract/limits.ts";
import { clipWithTotal } from "../../contract/paging.ts";
import { findSecrets } from "../../contract/redaction/find-secrets.ts";
import { type KnownSecrets, knownSecrets, type PageSecrets } from "../../contract/redaction/known-secrets.ts";
import { REDACTED, redactBody, redactHeader, redactValue } from "../../contract/redaction/redact.ts";
import { mayBeText } from "../bodies.ts";
import type { Imported } from "./reader.ts";

/** A file has no password fields to watch, so its secrets are its cookies and what its requests send under a secret name. */
export class FileSecrets {
  overflowed = false;
  private readonly found = { values: new Set<string>(), cookies: new Set<string>() };
  private readonly chars = { values: 0, cookies: 0 };

  learn({ event, data }: Imported): void {
    if ("headers" in event) for (const line of event.headers ?? []) this.learnHeader(line);
    if (event.type !== "request" && event.type !== "request_sent") return;
    this.learnText(event.url, "url");
    if (!data || !mayBeText(event.body?.contentType ?? "")) return;
    const text = data.toString();
    this.learnText(text, /^[^\s[{=]+=/.test(text.slice(0, limits.secretChars)) ? "form" : "text");
  }

  /** With what a browser knew besides. */
  known({ values = [], names = [] }: PageSecrets = {}): KnownSecrets {
    return knownSecrets({ values: [...this.found.values, ...values], cookies: this.found.cookies, names });
  }

  private learnHeader(line: string): void {
    const [, set, pairs] = /^(set-)?cookie:(.*)/is.exec(line) ?? [];
    for (const pair of pairs?.split(";", set ? 1 : undefined) ?? []) this.add("cookies", pair.trim());
    if (pairs !== undefined || !redactHeader(line).endsWith(`: ${REDACTED}`)) return;
    const [, scheme = "", value = ""] = /^.[^:]*: *(?:(Bearer|Basic|Token) +)?(.*)/is.exec(line) ?? [];
    this.add("values", value);
    if (/^basic$/i.test(scheme))
      this.add(
        "values",
        Buffer.from(value, "base64")
          .toString()
          .replace(/^[^:]*:/, ""),
      );
  }

  private learnText(text: string, syntax: "url" | "form" | "text"): void {
    for (const { from, to } of findSecrets(text, syntax, undefined)) {
      const value = text.slice(from, to);
      this.add("values", value);
      if (syntax !== "text") this.add("values", new URLSearchParams(`=${value}`).get("") ?? "");
    }
  }

  private add(kind: "values" | "cookies", whole: string): void {
    // A copy, since a slice would keep the whole of its body in memory.
    const value = Buffer.from(whole.slice(0, limits.secretChars)).toString();
    if (!value || this.found[kind].has(value)) return;
    this.chars[kind] += value.length;
    if (this.chars[kind] > limits.importSecretChars) this.overflowed = true;
    else this.found[kind].add(value);
  }
}

/** Redacts an event and its body, and only then cuts them to their limits. */
export function redactImported({ event: raw, data }: Imported, known: KnownSecrets): Imported {
  const event = { ...redactValue(raw, known), ...("request" in raw && { request: raw.request }) };
  if (raw.type === "websocket" && raw.binary && "text" in event)
    event.text = btoa(redactBody(Buffer.from(raw.text, "base64").toString("latin1"), "", known).text);
  if ("text" in event && event.text.length > limits.consoleChars)
    Object.assign(event, clipWithTotal(event.text, limits.consoleChars));
  if (data === undefined || !("body" in event) || !event.body) return { event };
  const { body } = event;
  const { text, count } = redactBody(data.toString("latin1"), body.contentType, known);
  if (text.length > limits.bodyBytes) body.truncated = `cut at ${limits.bodyBytes / 1e6} MB`;
  body.redacted = Math.max(count, body.redacted ?? 0) || undefined;
  return { event, data: (count > 0 ? Buffer.from(text, "latin1") : data).subarray(0, limits.bodyBytes) };
}
