import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { messageOf, PillionError } from "../contract/errors.ts";
import type { Reading } from "../contract/operation.ts";
import type { Route } from "../contract/routes.derived.ts";

type Values = Record<string, unknown>;

const isRef = (text: string): boolean => /^@[e-z]\d+$|^e\d+$/.test(text);
const orStandardInput = (text: string): string => (text === "-" ? new TextDecoder().decode(readFileSync(0)) : text);

function readJson(name: string, text: string): unknown {
  try {
    return JSON.parse(orStandardInput(text));
  } catch (error) {
    throw new PillionError(
      "invalid_request",
      `"${name}" is not JSON: ${messageOf(error)}.`,
      "Give it as JSON in single quotes, or as - to read it from standard input. The bridge's /docs has an example.",
    );
  }
}

function readArgument(name: string, text: string, { words = {}, target, standardInput }: Reading = {}): Values {
  if (target) return { [isRef(text) ? target.ref : target.selector]: text };
  if (Object.hasOwn(words, text)) return { ...words[text] };
  return { [name]: standardInput ? orStandardInput(text) : text };
}

/** An operation's input, from a command's flags and from the `texts` of its arguments, which are called `names`. */
export function readCommandLine(
  { fields, readings = {} }: Route,
  flags: Values,
  names: string[],
  texts: string[],
): Values {
  // With the target in a flag, the first argument is whatever comes after the target.
  const aimed = readings[names[0] ?? ""]?.target?.orFlags?.some((flag) => flags[flag] !== undefined);
  const open = aimed && texts.length < names.length ? names.slice(1) : names;
  const input = { ...flags };
  for (const [index, text] of texts.entries()) {
    const name = open[index] as string;
    for (const [field, value] of Object.entries(readArgument(name, text, readings[name]))) {
      if (input[field] !== undefined)
        throw new PillionError("invalid_request", `"${field}" is given twice.`, "Give it as an argument or as a flag.");
      input[field] = value;
    }
  }
  for (const { name, kind } of fields) {
    const given = input[name];
    if (readings[name]?.files && Array.isArray(given)) input[name] = given.map((path) => readUpload(name, path));
    else if (kind === "json" && typeof given === "string") input[name] = readJson(name, given);
  }
  return input;
}

export function flagFor(field: string): string {
  return field.replace(/[A-Z]/g, "-$&").toLowerCase();
}

/** The extension works out the type from the name. */
function readUpload(field: string, path: string): object {
  try {
    return { name: basename(path), base64: readFileSync(path, "base64") };
  } catch (error) {
    throw new PillionError(
      "invalid_request",
      `Cannot read ${path}: ${messageOf(error)}`,
      `Give --${flagFor(field)} the path of a file.`,
    );
  }
}
