import type { HonoRequest } from "hono";
import type * as z from "zod";
import { messageOf, PillionError } from "../../contract/errors.ts";
import { type Field, fieldsOf } from "../../contract/field-list.ts";
import { limits } from "../../contract/limits.ts";
import { hasBody, type Operation, pathFields } from "../../contract/operation.ts";
import { shorten } from "../../contract/paging.ts";

type Values = Record<string, unknown>;

function refuser(operation: Operation): (message: string) => PillionError {
  return (message) => {
    const fields = fieldsOf(operation).filter(({ name }) => !pathFields(operation).includes(name));
    const names = fields.map(({ name, required }) => (required ? name : `${name}?`)).join(", ");
    const place = hasBody(operation) ? "a JSON body" : "the query string";
    return new PillionError(
      "invalid_request",
      message,
      names ? `It takes ${place} with: ${names}.` : "It takes no fields.",
    );
  };
}

export function checkInput(operation: Operation, values: Values): Values {
  const parsed = operation.input.safeParse(values);
  if (parsed.success) return parsed.data;
  throw refuser(operation)(shorten(parsed.error.issues.map((issue) => explain(issue, values)).join(" "), 1_000));
}

/** Gives a function that gathers an operation's flat input from the path and the query or body, and checks it. */
export function inputReader(operation: Operation): (request: HonoRequest) => Promise<Values> {
  const inPath = pathFields(operation);
  const fields = fieldsOf(operation).filter(({ name }) => !inPath.includes(name));
  const refuse = refuser(operation);

  return async (request) => {
    const query = request.url.includes("?") ? request.queries() : {};
    const text = await readBody(request);
    const stray = hasBody(operation) ? Object.keys(query)[0] : undefined;
    if (stray !== undefined) throw refuse(`"${shorten(stray, 80)}" is in the query string, which this call ignores.`);
    if (!hasBody(operation) && !/^\s*(\{\s*\})?\s*$/.test(text)) throw refuse("This call takes no body.");
    const given = hasBody(operation) ? fromJson(text, refuse) : fromQuery(query, fields);
    const repeated = inPath.find((name) => name in given);
    if (repeated) throw refuse(`"${repeated}" belongs in the path only.`);
    return checkInput(operation, { ...given, ...request.param() });
  };
}

export async function readBody(request: HonoRequest, maxBytes: number = limits.requestBytes): Promise<string> {
  const chunked = request.header("transfer-encoding") !== undefined;
  const length = Number(request.header("content-length") ?? 0);
  if (!chunked && length <= maxBytes) return length > 0 ? new TextDecoder().decode(await request.arrayBuffer()) : "";
  const chunks: Uint8Array[] = [];
  let size = 0;
  // A client that is cut off while sending may never read the answer, so a fair amount more is read and dropped.
  const drained = 8 * maxBytes;
  for await (const chunk of (length <= drained && request.raw.body?.values({ preventCancel: true })) || []) {
    size += chunk.length;
    if (size > drained) break;
    if (size <= maxBytes) chunks.push(chunk);
  }
  if (Math.max(size, length) > maxBytes)
    throw new PillionError("too_large", `The request body is over ${maxBytes} bytes.`, "Send less in one call.");
  return new TextDecoder().decode(Buffer.concat(chunks));
}

function fromJson(text: string, refuse: (message: string) => PillionError): Values {
  let value: unknown;
  try {
    value = text.trim() ? JSON.parse(text) : {};
  } catch (error) {
    throw refuse(`The body is not valid JSON: ${messageOf(error)}.`);
  }
  if (typeof value !== "object" || value === null || Array.isArray(value))
    throw refuse("The body is not a JSON object.");
  return value as Values;
}

const truth = new Map([
  ["", true],
  ["1", true],
  ["true", true],
  ["0", false],
  ["false", false],
]);

/** A value that does not fit its field stays as it came, for the schema to refuse by name. */
function fromQuery(query: Record<string, string[]>, fields: Field[]): Values {
  const convert = (name: string, texts: string[]): unknown => {
    const kind = fields.find((field) => field.name === name)?.kind;
    if (kind === "array") return texts.flatMap((text) => text.split(",")).map((item) => item.trim());
    const [text = ""] = texts;
    if (texts.length > 1) return texts;
    if (kind === "boolean") return truth.get(text.toLowerCase()) ?? text;
    return kind === "number" && /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text;
  };
  return Object.fromEntries(Object.entries(query).map(([name, texts]) => [name, convert(name, texts)]));
}

function explain(issue: z.core.$ZodIssue, values: Values): string {
  const name = issue.path.join(".");
  if (issue.code === "unrecognized_keys") {
    return `Unknown field ${issue.keys.map((key) => `"${name && `${name}.`}${shorten(key, 80)}"`).join(", ")}.`;
  }
  if (!name) return issue.message;
  if (issue.path.length === 1 && values[name] === undefined && issue.code !== "custom") return `"${name}" is required.`;
  return `"${name}": ${issue.message}.`;
}
