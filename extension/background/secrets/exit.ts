// Every answer, error and event passes through here on its way to the bridge. All of its text is redacted, at any
// depth, unless the operation's entry says otherwise.
import type { Failure } from "../../../api/contract/errors.ts";
import type { Event } from "../../../api/contract/events.ts";
import { limits } from "../../../api/contract/limits.ts";
import type { Delivery } from "../../../api/contract/link/messages.ts";
import type { Redaction } from "../../../api/contract/operation.ts";
import { shorten } from "../../../api/contract/paging.ts";
import type { KnownSecrets } from "../../../api/contract/redaction/known-secrets.ts";
import { redact, redactBody, redactProse, redactValue } from "../../../api/contract/redaction/redact.ts";
import { clipRedacted } from "../../rules/safe-cuts.ts";

/** These fields hold pillion's own words and ids, which stay whole even if someone's password is "request". */
const ownFields = new Set(
  "type level cause servedBy resourceType direction request method id tab patch action state mimeType role reach tag removed".split(
    " ",
  ),
);
const ownWord = /^[\w/+.-]{0,24}$/;

export function redactAnswer<Value>(value: Value, { raw = [], prose = [] }: Redaction, known: KnownSecrets): Value {
  const walk = (part: unknown, name: string): unknown => {
    if (raw.includes(name)) return part;
    if (Array.isArray(part) && /headers$/i.test(name)) return redactValue({ [name]: part }, known)[name];
    if (typeof part === "string") {
      if (ownFields.has(name) && ownWord.test(part)) return part;
      return prose.includes(name) ? redactProse(part, known) : redact(part, known);
    }
    if (Array.isArray(part)) return part.map((item) => walk(item, name));
    if (typeof part !== "object" || !part || isThrown(part)) return part;
    return Object.fromEntries(Object.entries(part).map(([key, item]) => [key, walk(item, key)]));
  };
  return walk(value, "") as Value;
}

/** What eval's code threw is its result. */
const isThrown = (failure: object): boolean => "code" in failure && failure.code === "script_error";

/**
 * An error often quotes the call. If a short secret were hidden there, a caller could find it by trying every value, so
 * a quotation is searched only for the `unguessable` ones.
 */
export function redactFailure(
  failure: Failure,
  input: object,
  known: KnownSecrets,
  unguessable: KnownSecrets,
): Failure {
  if (isThrown(failure)) return failure;
  const quotations = Object.entries(input)
    .flatMap(([name, text]) => (typeof text === "string" && text && name !== "value" ? [text] : []))
    .flatMap((text) => [shorten(text, 200), shorten(text, 100)])
    .flatMap((text) => [`"${text}"`, JSON.stringify(text)]);
  const clean = (text: string): string => {
    const quotation = quotations.find((each) => text.includes(each));
    if (!quotation) return redact(text, known);
    const around = text.split(quotation).map((part) => redact(part, known));
    return around.join(redact(quotation, unguessable));
  };
  return { code: failure.code, message: clean(failure.message), hint: clean(failure.hint) };
}

/** Redacts an event, unless there is no `known`, and only then cuts its text. */
export function finishEvent<E extends Event>(event: E, known: KnownSecrets | undefined): E {
  const binary = event.type === "websocket" && event.binary;
  const clean = known ? redactAnswer(event, { raw: binary ? ["text"] : [] }, known) : { ...event };
  if (event.type === "step" && "name" in clean && clean.name && clean.name.length > limits.stepNameChars)
    clean.name = `${clipRedacted(event.name, clean.name, limits.stepNameChars - 1)}…`;
  if (!("text" in event && "text" in clean)) return clean;
  const whole = binary && known ? btoa(redactBody(atob(event.text), "", known).text) : clean.text;
  clean.text = clipRedacted(event.text, whole, limits.consoleChars);
  if (clean.text !== whole) clean.totalChars ??= event.text.length;
  if ("stack" in event && "stack" in clean && event.stack && clean.stack)
    clean.stack = clipRedacted(event.stack, clean.stack, limits.consoleChars);
  return clean;
}

/** An event with the body that it describes, one character for each byte. */
export interface Recorded {
  event: Event;
  bytes?: string | undefined;
}

export function finishDelivery({ event: seen, bytes }: Recorded, known: KnownSecrets | undefined): Delivery {
  const event = finishEvent(seen, known);
  if (bytes === undefined || !("body" in event) || !event.body) return { event };
  const { text, count } = known ? redactBody(bytes, event.body.contentType, known) : { text: bytes, count: 0 };
  const kept = clipRedacted(bytes, text, limits.bodyBytes);
  const truncated = kept.length < text.length ? `cut at ${limits.bodyBytes / 1e6} MB` : event.body.truncated;
  return { event: { ...event, body: { ...event.body, truncated, redacted: count || undefined } }, data: btoa(kept) };
}
