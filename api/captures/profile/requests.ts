import { headerValue } from "../../contract/content-type.ts";
import type { CaptureView } from "../view.ts";

/** The id and stated size of the first request for each URL. A page is not told the size of another origin's files. */
export async function requestsByUrl(capture: CaptureView): Promise<Map<string, { id: string; bytes?: number }>> {
  const found = new Map<string, { id: string; bytes?: number }>();
  await capture.read((event) => {
    if (event.type === "request" && !found.has(event.url)) found.set(event.url, { id: event.request });
    if (event.type !== "response") return;
    const request = found.get(event.url);
    const bytes = Number(headerValue(event.headers, "content-length"));
    if (request?.id === event.request && Number.isSafeInteger(bytes)) request.bytes = bytes;
  });
  return found;
}
