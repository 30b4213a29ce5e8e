import { expect, test } from "vitest";
import { asOwnRequest, isOwnRequest } from "../../extension/background/documents/own-requests.ts";

test("each recorder leaves out one request for a map that pillion fetches, and lists the page's own", async () => {
  const request = { method: "GET", resourceType: "fetch", url: "http://shop.test/a.js.map" };
  const [one, other] = [{}, {}];
  const leftOut = await asOwnRequest(1, request.url, async () =>
    [one, other, one].map((recorder) => isOwnRequest(recorder, 1, request)),
  );
  expect(leftOut).toEqual([true, true, false]);
});
