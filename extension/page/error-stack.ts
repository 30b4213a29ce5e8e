import type { describeValue } from "./describe-value.ts";

/**
 * The frames of an error, or of the first one that an object holds, and then each cause with its own.
 * Like `describeValue`, it is sent to pages as source text, so it refers to nothing outside itself.
 */
export function errorStack(root: unknown, describe: typeof describeValue, maxChars: number, maxCauses: number): string {
  const isObject = (value: unknown): value is AggregateError => typeof value === "object" && value !== null;
  const isError = (value: unknown): value is AggregateError =>
    isObject(value) && typeof value.stack === "string" && typeof value.message === "string";
  const framesOf = ({ stack = "", message }: Error): string[] => {
    // Chromium begins a stack with the message, whose own lines may look like frames.
    const start = message.includes("\n") && stack.includes(message) ? stack.indexOf(message) + message.length : 0;
    return stack
      .slice(start)
      .split("\n")
      .filter((line) => /^ +at |^(?!\w*Error: )[^@]*@.*:\d+:\d+$/.test(line));
  };
  const headingOf = (value: unknown): string => {
    if (isError(value)) return `${value.name}: ${value.message}`.slice(0, maxChars);
    return typeof value === "string" ? value.slice(0, maxChars) : describe(value, maxChars, 10).json;
  };

  const lines: string[] = [];
  const seen: unknown[] = [];
  const add = (value: unknown): void => {
    if (seen.includes(value) || seen.length > maxCauses + 1) return;
    if (seen.push(value) > maxCauses + 1) return void lines.push(`Caused by: more, past the limit of ${maxCauses}`);
    if (seen.length > 1) lines.push(`Caused by: ${headingOf(value).replace(/[\r\n]+/g, " ")}`);
    if (!isError(value)) return;
    lines.push(...framesOf(value));
    if (value.cause !== undefined) add(value.cause);
    if (value.name === "AggregateError") for (const each of value.errors) add(each);
  };
  try {
    // By descriptor, so that no getter of the page's runs.
    const held = isObject(root) && !Array.isArray(root) && !ArrayBuffer.isView(root);
    const members = held ? Object.values(Object.getOwnPropertyDescriptors(root)).map(({ value }) => value) : [];
    const error = [root, ...members].find(isError);
    if (error) add(error);
  } catch {
    // A revoked proxy, or a getter that throws. What was read until then is kept.
  }
  return lines.join("\n").slice(0, maxChars);
}
