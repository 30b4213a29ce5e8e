import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { PatchMarks } from "../../extension/background/patches/patch-marks.ts";
import { NetworkWatch } from "../../extension/platform/chromium/background/network/network.ts";
import { anyOrder, fakeEvents, recordingSink } from "./fakes/browser-events.ts";

vi.stubGlobal("chrome", { webRequest: fakeEvents("onCompleted").events });

const url = "https://shop.test/a";
const next = "https://shop.test/b";
const text = { "Content-Type": "text/plain" };

const begins = (to = url, more = {}) => [
  "requestWillBeSent",
  { request: { url: to, method: "GET", headers: { From: "page" } }, type: "Fetch", wallTime: 1, ...more },
];
const redirects = (to, status, redirectHasExtraInfo) =>
  begins(to, { redirectResponse: { status, headers: { Location: to } }, redirectHasExtraInfo });
const responds = (status, hasExtraInfo = true, more = {}) => [
  "responseReceived",
  { response: { status, headers: text, ...more }, hasExtraInfo },
];
const body = [["dataReceived", { dataLength: 5 }], ["loadingFinished"]];
const fails = (errorText, more) => ["loadingFailed", { errorText, ...more }];
const rawRequest = (name) => ["requestWillBeSentExtraInfo", { headers: { From: name } }];
const rawResponse = (statusCode, name, more = {}) => [
  "responseReceivedExtraInfo",
  { statusCode, headers: { ...text, Via: name }, ...more },
];
const raw = (status, name = "network") => [rawRequest(name), rawResponse(status, name)];

const request = (from, at = url) => ({ type: "request", url: at, headers: [`From: ${from}`] });
const response = (status, via, more) => ({
  type: "response",
  status,
  headers: ["Content-Type: text/plain", ...(via ? [`Via: ${via}`] : [])],
  ...more,
});
const hello = { type: "response_body", text: "hello", body: { size: 5 } };
const redirect = { type: "response_body_unavailable", reason: "it is a redirect" };
const failed = (cause, more) => ({ type: "loading_failed", cause, ...more });
const failure = (event, cause) => ({ lanes: [[begins(), event]], stored: [[request("page"), failed(cause)]] });

// The first lane comes from the page's process, and the second from the network's.
const kinds = {
  "a plain request": {
    lanes: [[begins(), responds(200), ...body], raw(200)],
    stored: [[request("network"), response(200, "network"), hello]],
  },
  "a response from the cache": {
    lanes: [[begins(), ["requestServedFromCache"], responds(200), ...body]],
    stored: [[request("page"), response(200, "", { fromCache: true, servedBy: "cache" }), hello]],
  },
  "a response that a 304 confirmed": {
    lanes: [[begins(), responds(200), ...body], raw(304)],
    stored: [[request("network"), response(200, "", { fromCache: true }), hello]],
  },
  "a service worker's response": {
    lanes: [[begins(), responds(201, false, { fromServiceWorker: true }), ...body]],
    stored: [[request("page"), response(201, "", { servedBy: "service_worker" }), hello]],
  },
  "a redirect": {
    lanes: [
      [begins(), redirects(next, 302, true), responds(200), ...body],
      [...raw(302, "first"), ...raw(200, "second")],
    ],
    stored: [
      [request("first"), response(302, "first"), redirect],
      [request("second", next), response(200, "second"), hello],
    ],
  },
  "a redirect that never reached the network": {
    lanes: [[begins(), redirects(next, 307, false), responds(200), ...body], raw(200)],
    stored: [
      [request("page"), { type: "response", status: 307, headers: [`Location: ${next}`] }, redirect],
      [request("network", next), response(200, "network"), hello],
    ],
  },
  "a blocker's stand-in": failure(redirects("chrome-extension://x/noop.js", 307, false), "blocked_by_extension"),
  "a blocked request": failure(fails("net::ERR_BLOCKED_BY_CLIENT"), "blocked_by_extension"),
  "a refused connection": failure(fails("net::ERR_CONNECTION_REFUSED"), "connection"),
  "a request that the page aborted": failure(fails("net::ERR_ABORTED", { canceled: true }), "aborted_by_page"),
  "a request that the page's policy refused": failure(fails("", { blockedReason: "csp" }), "csp"),
  "a CORS failure": {
    lanes: [
      [begins(), fails("net::ERR_FAILED", { corsErrorStatus: { corsError: "MissingAllowOriginHeader" } })],
      raw(500),
    ],
    stored: [[request("network"), response(500, "network"), failed("cors")]],
  },
  "a body that broke off": {
    lanes: [[begins(), responds(200), body[0], fails("net::ERR_CONTENT_LENGTH_MISMATCH")], raw(200)],
    stored: [[request("network"), response(200, "network"), failed("connection")]],
  },
  "a request that is never answered": {
    lanes: [
      [begins(url, { initiator: { stack: { callFrames: [{ url: next, lineNumber: 2, columnNumber: 0 }] } } })],
      [rawRequest("network")],
    ],
    stored: [[{ ...request("network"), initiator: `${next}:3:1` }]],
  },
  "an upload of a blob": {
    lanes: [[begins(url, { request: { url, method: "POST", hasPostData: true } }), responds(200), ...body], raw(200)],
    stored: [[{ ...request("network"), text: "blob", body: { size: 4 } }, response(200, "network"), hello]],
  },
  "a script's error page": {
    lanes: [[begins(), responds(500), fails("net::ERR_ABORTED")], raw(500)],
    stored: [[request("network"), response(500, "network"), hello]],
  },
  "a no-store response that the page never reads": {
    lanes: [[begins(), responds(500, true, { headers: { "Cache-Control": "no-store" } }), body[0]], raw(500)],
    stored: [[request("network"), response(500, "network"), hello]],
  },
  "a rejected cookie": {
    lanes: [
      [begins(), responds(200), ...body],
      [
        rawRequest("network"),
        rawResponse(200, "network", {
          blockedCookies: [{ blockedReasons: ["InvalidDomain"], cookieLine: "sid=1; Domain=x" }],
        }),
      ],
    ],
    stored: [
      [
        request("network"),
        response(200, "network"),
        { cause: "cookie_rejected", cookieName: "sid", reason: expect.stringContaining("Domain") },
        hello,
      ],
    ],
  },
  "a request that a patch dropped": {
    rule: { action: "drop" },
    lanes: [[begins(), fails("net::ERR_BLOCKED_BY_CLIENT.Inspector")]],
    stored: [[request("page"), failed("patched", { error: "dropped by patch p1" })]],
  },
  "a response that a patch edited": {
    rule: { action: "edit", status: 503, body: "down" },
    lanes: [[begins(), responds(200), ...body], raw(200)],
    stored: [[{ type: "request" }, response(503, "", { patch: "p1" }), { type: "response_body", text: "down" }]],
  },
};

test.each(Object.entries(kinds))("%s is stored the same in any order of events", async (_, kind) => {
  const { lanes, rule, stored } = kind;
  const pauses = fc.infiniteStream(fc.boolean());
  const property = fc.asyncProperty(anyOrder(...lanes), pauses, async (events, pause) => {
    const { sink, requests, announce } = recordingSink();
    const marks = new PatchMarks();
    if (rule) marks.set("1", url, { id: "p1", rule });
    const network = new NetworkWatch({ top: "top", requester: () => [], numberOf() {} }, sink, marks, { check() {} });
    const session = { send: async () => ({ body: "hello", postData: "blob", base64Encoded: false }) };
    for (const [name, params] of events) {
      network.on[`Network.${name}`]({ requestId: "1", timestamp: 1, ...params }, session);
      if (pause.next().value) announce();
      if (pause.next().value) await new Promise(setImmediate);
    }
    await network.flush();
    announce();
    expect(requests).toMatchObject(stored);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
