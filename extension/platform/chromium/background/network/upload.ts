import type { Protocol } from "devtools-protocol";
import { headerValue, isText } from "../../../../../api/contract/content-type.ts";
import { limits } from "../../../../../api/contract/limits.ts";
import type { SeenBody } from "../../../../background/captures/platform.ts";
import { utf8Bytes } from "../../../../rules/bytes.ts";
import type { Session } from "../debugger/session.ts";

/** The debugger hands over a body only whole, so a larger one is not asked for. */
export const largestUpload: number = 3 * limits.bodyBytes;

/** The body that came with a request's first event. That leaves out blobs and files, and a cloned Request's body. */
export function inlineBody(
  { hasPostData, postDataEntries = [] }: Protocol.Network.Request,
  headers: string[],
): SeenBody | undefined {
  if (!hasPostData) return undefined;
  const bytes = postDataEntries.map((entry) => atob(entry.bytes ?? "")).join("");
  const whole = postDataEntries.length > 0 && postDataEntries.every((entry) => entry.bytes !== undefined);
  return {
    bytes,
    contentType: headerValue(headers, "content-type") ?? "",
    size: bytes.length,
    truncated: whole ? undefined : "without the files or blobs that it uploads",
  };
}

/** Asks for all of a body of which `inline` is a part. `headers` give its size if the request reached the network. */
export async function readUpload(
  session: Session,
  requestId: string,
  inline: SeenBody,
  headers: string[],
): Promise<SeenBody> {
  const { contentType } = inline;
  const size = Number(headerValue(headers, "content-length")) || undefined;
  const partial = { ...inline, size: size ?? inline.size };
  if (size ? size > largestUpload : contentType && !isText(contentType)) return partial;
  const answer = await session.send("Network.getRequestPostData", { requestId }).catch(() => undefined);
  if (!answer) return partial;
  const bytes = answer.base64Encoded ? atob(answer.postData) : utf8Bytes(answer.postData);
  return bytes.length < (size ?? 0) ? { ...partial, bytes } : { bytes, contentType, size: bytes.length };
}
