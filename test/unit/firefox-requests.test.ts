import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { PatchMarks } from "../../extension/background/patches/patch-marks.ts";
import { anyOrder, fakeEvents, recordingSink } from "./fakes/browser-events.ts";

const webRequest = fakeEvents(
  ...["onBeforeRequest", "onSendHeaders", "onHeadersReceived", "onResponseStarted"],
  ...["onBeforeRedirect", "onCompleted", "onErrorOccurred"],
);
let filter;
function filterResponseData() {
  filter = { passedOn: "", error: "Channel closed", disconnect() {} };
  filter.write = (data) => {
    filter.passedOn += new TextDecoder().decode(data);
  };
  return filter;
}
vi.stubGlobal("chrome", {
  webRequest: { ...webRequest.events, filterResponseData },
  runtime: { getPlatformInfo() {} },
});
vi.stubGlobal("fetch", async () => {});
const { watchNetwork } = await import("../../extension/platform/firefox/background/network/network.ts");

const url = "https://shop.test/a";
const next = "https://shop.test/b";
const headers = (all) => Object.entries(all).map(([name, value]) => ({ name, value }));
const text = { "Content-Type": "text/plain" };

const begins = (at = url) => ["onBeforeRequest", { url: at, method: "GET", type: "xmlhttprequest" }];
const sends = (all = { Accept: "*/*" }) => ["onSendHeaders", { requestHeaders: headers(all) }];
const answers = (statusCode, all = text, more = {}) =>
  ["onHeadersReceived", "onResponseStarted", "onCompleted"].map((name) => [
    name,
    { statusCode, responseHeaders: headers(all), ...more },
  ]);
const redirects = (redirectUrl, statusCode) => ["onBeforeRedirect", { redirectUrl, statusCode }];
const fails = (error) => ["onErrorOccurred", { error }];
const data = (piece) => ["ondata", { data: new TextEncoder().encode(piece).buffer }];
const body = [["onstart"], data("hel"), data("lo"), ["onstop"]];

const request = { type: "request", url, headers: ["Accept: */*"] };
const unsent = { type: "request", url, headers: [] };
const response = (status, more) => ({ type: "response", status, headers: ["Content-Type: text/plain"], ...more });
const hello = { type: "response_body", text: "hello", body: { size: 5 } };
const failed = (cause, more) => ({ type: "loading_failed", cause, ...more });
const failure = (event, cause) => ({ lanes: [[event], [["onerror"]]], stored: [[unsent, failed(cause)]] });

// The first lane is webRequest's events, which Firefox holds back. The second is the body's filter, which it does not.
const kinds = {
  "a plain request": { lanes: [[sends(), ...answers(200)], body], stored: [[request, response(200), hello]] },
  "a server's error": { lanes: [[sends(), ...answers(500)], body], stored: [[request, response(500), hello]] },
  "a response from the cache": {
    lanes: [[sends(), ...answers(200, text, { fromCache: true })], body],
    stored: [[request, response(200, { fromCache: true }), hello]],
  },
  "a body that Firefox keeps back": {
    lanes: [[sends(), ...answers(200)], [["onerror"]]],
    stored: [
      [request, response(200), { type: "response_body_unavailable", reason: expect.stringContaining("closed") }],
    ],
  },
  "a service worker's response": { lanes: [body], stored: [[unsent, hello]] },
  "a redirect": {
    first: [sends(), redirects(next, 302), begins(next)],
    lanes: [[sends(), ...answers(200)], body],
    stored: [
      [request, { type: "response", status: 302 }, { type: "response_body_unavailable", reason: "it is a redirect" }],
      [{ ...request, url: next }, response(200), hello],
    ],
  },
  "a blocker's stand-in": failure(redirects("moz-extension://x/noop.js", 0), "blocked_by_extension"),
  "a blocked request": failure(fails("NS_ERROR_ABORT"), "blocked_by_extension"),
  "a request that the page aborted": failure(fails("NS_BINDING_ABORTED"), "aborted_by_page"),
  "a refused connection": failure(fails("NS_ERROR_CONNECTION_REFUSED"), "connection"),
  "a failed preflight": failure(fails("NS_ERROR_DOM_BAD_URI"), "cors"),
  "a CORS failure, which completes like a success": {
    lanes: [[sends({ Origin: "https://other.test" }), ...answers(200)], body],
    stored: [[{ type: "request", headers: ["Origin: https://other.test"] }, response(200), failed("cors")]],
  },
  "an error page that Firefox refused as a script": {
    lanes: [[sends(), answers(404)[0], fails("NS_ERROR_CORRUPTED_CONTENT")], [["onerror"]]],
    stored: [[request, response(404), failed("blocked_by_browser")]],
  },
  "a body that broke off": {
    lanes: [
      [sends(), ...answers(200).slice(0, 2), fails("NS_ERROR_NET_RESET")],
      [["onstart"], data("hel"), ["onerror"]],
    ],
    stored: [[request, response(200), failed("connection")]],
  },
  "an event stream that the page closed": {
    lanes: [
      [sends(), ...answers(200, { "Content-Type": "text/event-stream" }).slice(0, 2)],
      [["onstart"], data("data: h"), data("i\n\n")],
    ],
    last: [fails("NS_ERROR_ABORT")],
    stored: [
      [
        request,
        { type: "response", status: 200 },
        { type: "server_event" },
        { type: "response_body", text: "data: hi\n\n" },
      ],
    ],
  },
  "a request that a patch dropped": { rule: { action: "drop" }, ...failure(fails("NS_ERROR_ABORT"), "patched") },
  "a response that a patch edited": {
    rule: { action: "edit", status: 503, body: "down" },
    lanes: [[sends(), ...answers(200)], body],
    stored: [[request, response(503, { patch: "p1" }), { type: "response_body", text: "down" }]],
  },
};

test.each(Object.entries(kinds))("%s is stored the same in any order of events", async (_, kind) => {
  const { first = [], lanes, last = [], rule, stored } = kind;
  const property = fc.asyncProperty(anyOrder(...lanes), async (events) => {
    const { sink, requests } = recordingSink();
    const marks = new PatchMarks();
    if (rule) marks.set("1", url, { id: "p1", rule });
    const network = await watchNetwork(7, sink, marks);
    for (const [name, details] of [begins(), ...first, ...events, ...last]) {
      if (name in webRequest.events) webRequest.emit(name, { requestId: "1", timeStamp: 1, ...details });
      else filter[name](details);
    }
    await network.flush();
    const flushed = structuredClone(requests);
    network.stop();
    expect(flushed).toMatchObject(stored);
    expect(requests).toEqual(flushed);
    if (lanes.includes(body)) expect(filter.passedOn).toBe("hello");
    expect(webRequest.listening()).toBe(false);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
