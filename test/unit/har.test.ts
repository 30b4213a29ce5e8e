import { expect, test } from "vitest";
import { Capture } from "../../api/captures/capture.ts";
import { harOf } from "../../api/captures/har.ts";
import { scratch } from "../harness/scratch.ts";

test.for([
  ["text/plain; charset=windows-1252", Buffer.from("café", "latin1"), "base64"],
  ["text/csv", Buffer.from("\ufeffcafé"), "base64"],
  ["application/octet-stream", Buffer.from([0, 255]), "base64"],
  ["text/plain", Buffer.from("café"), undefined],
])("a HAR gives back the very bytes of %s", async ([contentType, bytes, encoding]) => {
  const capture = Capture.create(scratch(), "owner", { id: "c1", secrets: false, bodies: "all" }, "pairing");
  const about = { time: 0, request: "r1", url: "http://shop.test/", body: { contentType, size: bytes.length } };
  const events = [
    { type: "request", method: "POST", resourceType: "fetch", ...about },
    { type: "response_body", ...about },
  ];
  capture.append(events.map((event) => ({ event, data: bytes.toString("base64") })));
  capture.stop("requested");
  let text = "";
  for await (const part of harOf(capture)) text += part;
  const [{ request, response }] = JSON.parse(text).log.entries;
  for (const content of [request.postData, response.content])
    expect([content.encoding, Buffer.from(content.text, content.encoding)]).toEqual([encoding, bytes]);
});
