import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { getMimeType } from "hono/utils/mime";
import { headerValue } from "../contract/content-type.ts";
import { messageOf, PillionError } from "../contract/errors.ts";
import { limits } from "../contract/limits.ts";

/** A patch with a file's bytes as its body. A response that it makes up gets the type that the file's name suggests. */
export function withBodyFile(patch: Record<string, unknown>, path: string): Record<string, unknown> {
  const refuse = (message: string): PillionError =>
    new PillionError("invalid_request", message, "Give --body-file the path of a file, and leave out --body.");
  if (patch.body !== undefined || patch.bodyEncoding !== undefined) throw refuse('"body" is given twice.');
  let bytes: Buffer;
  try {
    bytes = readFileSync(path === "-" ? 0 : path);
  } catch (error) {
    throw refuse(`Cannot read ${path}: ${messageOf(error)}`);
  }
  const bodyEncoding = isUtf8(bytes) ? "utf8" : "base64";
  const most = limits.bodyBytes * (bodyEncoding === "utf8" ? 1 : 0.75);
  if (bytes.length > most)
    throw new PillionError("too_large", `${path} is over ${most / 1e6} MB.`, "Serve it yourself, and use `redirect`.");
  const given = patch.headers as string[] | undefined;
  const type =
    patch.action === "respond" && headerValue(given, "content-type") === undefined && getMimeType(path.toLowerCase());
  const headers = type ? [...(given ?? []), `Content-Type: ${type}`] : given;
  return { ...patch, headers, body: bytes.toString(bodyEncoding), bodyEncoding };
}
