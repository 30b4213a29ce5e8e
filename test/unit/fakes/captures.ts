import { CaptureStore } from "../../../api/captures/store.ts";
import { scratch } from "../../harness/scratch.ts";

const store = await CaptureStore.open(scratch());

/** Each entry is a request, or an event as it is. */
export function captureOf(entries, { origin = "https://shop.test", secrets = false, agent = "Chrome/1" } = {}) {
  const capture = store.create("me", { secrets, bodies: "text" }, "p1");
  const page = { path: "/", kind: "document", contentType: "text/html", text: "<p>", sends: [`User-Agent: ${agent}`] };
  for (const [at, entry] of [page, ...entries].entries()) {
    if (entry.type) {
      capture.append([{ event: { time: 1, ...entry } }]);
      continue;
    }
    const { path, kind = "fetch", status = 200, json, text = JSON.stringify(json), sent, cause } = entry;
    const { contentType = json === undefined ? "text/plain" : "application/json", sends = ["Accept: */*"] } = entry;
    const about = { time: 1, request: `r${at + 1}`, url: new URL(path, origin).href };
    const add = (event, body = undefined) =>
      capture.append([
        {
          event: { ...about, ...event, ...(body && { body: { contentType, size: body.length } }) },
          data: body && Buffer.from(body).toString("base64"),
        },
      ]);
    add({ type: "request", method: sent ? "POST" : "GET", resourceType: kind, headers: sends }, JSON.stringify(sent));
    if (cause) add({ type: "loading_failed", resourceType: kind, error: "ERR", cause });
    if (cause || entry.pending) continue;
    add({ type: "response", status, headers: [`Content-Type: ${contentType}`, ...(entry.headers ?? [])] });
    add(text ? { type: "response_body" } : { type: "response_body_unavailable", reason: "not kept" }, text);
  }
  capture.stop("requested");
  return capture;
}
