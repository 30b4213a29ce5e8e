import { readFile } from "node:fs/promises";
import { charsetOf, isText } from "../contract/content-type.ts";
import { PillionError } from "../contract/errors.ts";
import type { StoredBody } from "../contract/events.ts";
import { storageFailure } from "../home/files.ts";
import type { BodyPart, Exchange } from "./request-index.ts";
import type { CaptureView } from "./view.ts";

export type Body = StoredBody & { bytes: Uint8Array };

export async function bodyOf(capture: CaptureView, exchange: Exchange, part: BodyPart): Promise<Body> {
  const event = part === "request" ? exchange.request : exchange.end;
  const file = exchange.bodies[part];
  if (!event || !("body" in event) || !event.body || !file) {
    throw new PillionError(
      "not_found",
      `Request ${exchange.request.request} has no ${part} body: ${part === "request" ? "none was kept" : whyNone(exchange)}.`,
      part === "response" && !exchange.end
        ? "Wait for it, or stop the capture, which keeps what has arrived."
        : whyNone(exchange).endsWith("is not text")
          ? "Start a capture with `bodies: all` to keep such bodies."
          : "The request's own route has its status and headers.",
    );
  }
  const path = capture.bodyPath(file.seq);
  const bytes = await readFile(path).catch((error) => Promise.reject(storageFailure(path, error)));
  return { ...event.body, bytes };
}

function whyNone({ end }: Exchange): string {
  if (end?.type === "response_body_unavailable") return end.reason;
  return end?.type === "loading_failed" ? `it failed with ${end.error}` : "it has not finished";
}

export const mayBeText = (contentType: string): boolean => isText(contentType) || /^multipart\/|^$/i.test(contentType);

/** Text when the bytes are valid in their declared charset; otherwise base64, which loses nothing. */
export function decodeBody({ bytes, contentType, truncated }: Body): { text: string; encoding: "utf8" | "base64" } {
  if (mayBeText(contentType)) {
    try {
      // A body that was cut may end inside a character, which `stream` lets pass.
      const text = new TextDecoder(charsetOf(contentType), { fatal: true }).decode(bytes, { stream: !!truncated });
      return { text, encoding: "utf8" };
    } catch {}
  }
  return { text: Buffer.from(bytes).toString("base64"), encoding: "base64" };
}
