import { expect, test } from "vitest";
import { startBridge } from "../harness/bridge.ts";
import { fakeBrowser } from "../harness/fake-browser.ts";
import { overHttp } from "../harness/mcp.ts";

const bridge = await startBridge();
const browser = await fakeBrowser(bridge);
const mcp = await overHttp(bridge);

async function stored(...events) {
  const { id: capture } = await bridge.call("start_capture", { tab: browser.tab });
  browser.feed(capture, ...events.flat());
  await bridge.call("stop_capture", { capture });
  const list = (query = {}) => bridge.call("list_requests", { capture, ...query });
  return { capture, list, ids: async (query) => (await list(query)).requests.map(({ id }) => id).join(" ") };
}

const about = (n, url = `http://site.test/${n}`) => ({ request: `r${n}`, url, time: 1_000 });
const begin = (n, more = {}) => ({ type: "request", ...about(n), method: "GET", resourceType: "fetch", ...more });
const answer = (n, status = 200, more = {}) => ({ type: "response", ...about(n), status, ...more });
const withBody = (data, contentType = "application/json", truncated = undefined) => ({
  data,
  body: { contentType, size: data.length, truncated },
});
const got = (n, ...body) => ({ type: "response_body", ...about(n), ...withBody(...body) });
const ended = (n, more = {}) => ({ type: "response_body_unavailable", ...about(n), reason: "not kept", ...more });

test("headers, a body and notes that come late are part of their request", async () => {
  const { capture, list } = await stored(
    begin(1, { method: "POST", headers: ["A: early"], initiator: "http://site.test/app.js:3:1" }),
    { type: "request_sent", ...about(1), headers: ["A: real"] },
    { type: "request_note", ...about(1), cause: "cookie_rejected", cookieName: "sid", reason: "not Secure" },
    [answer(1, 200, { servedBy: "service_worker" }), ended(1)],
    { type: "request_sent", ...about(1), ...withBody('{"query":"query Cart { id }"}') },
    [begin(2), answer(2), ended(2), { type: "request_note", ...about(2), cause: "integrity", reason: "no match" }],
  );
  expect(await bridge.call("get_request", { capture, request: "r1" })).toMatchObject({
    requestHeaders: ["A: real"],
    requestBody: '{"query":"query Cart { id }"}',
    initiator: "http://site.test/app.js:3:1",
    notes: [{ cause: "cookie_rejected", cookieName: "sid" }],
  });
  expect((await list({ failed: true })).requests).toMatchObject([{ id: "r2", cause: "integrity" }]);
  expect((await bridge.call("get_capture", { capture })).counts).toMatchObject({ requests: 2, failed: 1 });
  expect(await mcp.says("list_requests", { capture })).toBe(
    "r1 POST 200 fetch http://site.test/1 Cart 0ms by service worker\nr2 GET 200 fetch http://site.test/2 0ms integrity",
  );
});

test("only a request that is known not to have finished is pending", async () => {
  const { list } = await stored(
    [begin(1), { type: "gap", lost: null, reason: "paused" }],
    [begin(2), begin(3), answer(3), ended(3, { unfinished: true }), begin(4), ended(4)],
  );
  expect((await list()).requests.map(({ pending, ms }) => [pending, ms])).toEqual([
    [undefined, undefined],
    [true, undefined],
    [true, undefined],
    [undefined, 0],
  ]);
});

test("requests are filtered by type, status and time, and a response never comes after the end", async () => {
  const { capture, ids } = await stored(
    [begin(1, { resourceType: "script" }), answer(1, 503, { time: 1_900 }), ended(1, { time: 1_800 })],
    [begin(2), answer(2, 500), ended(2), begin(3), answer(3, 404), ended(3), begin(4)],
  );
  expect(await ids({ type: ["script", "font"] })).toBe("r1");
  expect([await ids({ status: "5XX" }), await ids({ status: "500" })]).toEqual(["r1 r2", "r2"]);
  expect([await ids({ slowerThanMs: 799 }), await ids({ slowerThanMs: 800 })]).toEqual(["r1 r4", "r4"]);
  expect(await mcp.says("list_requests", { capture, status: 404 })).toMatch(/^r3 [^\n]*$/);
  expect((await bridge.refusal("list_requests", { capture, status: "50" })).message).toContain("5xx");
  const { timing } = await bridge.call("get_request", { capture, request: "r1" });
  expect(timing).toMatchObject({ responseMs: 800, totalMs: 800 });
});

test("a body search reads any charset and escape, and counts the bodies that it could not search", async () => {
  const { list } = await stored(
    [begin(1), got(1, `${"x".repeat(99)} CAFÉ noir\n\nend`)],
    [begin(2), got(2, Buffer.from("café noir", "latin1"), "text/html; charset=iso-8859-1")],
    [begin(3), got(3, '"caf\\u00e9 noir"')],
    [begin(4, withBody("q=caf%C3%A9+noir", "application/x-www-form-urlencoded")), answer(4), ended(4)],
    [begin(5), got(5, "tea"), begin(6), answer(6, 204), ended(6), begin(7), answer(7, 302), ended(7)],
    [begin(8), answer(8), ended(8), begin(9), got(9, "te", "text/plain", "cut")],
    [begin(10), got(10, "x", "text/plain; charset=unheard-of"), begin(11), got(11, "x", "image/png")],
  );
  const { requests, unsearched } = await list({ contains: "café noir" });
  expect(requests.map(({ excerptFrom, excerpt }) => [excerptFrom, excerpt])).toEqual([
    ["response", `…${"x".repeat(39)} CAFÉ noir end`],
    ["response", "café noir"],
    ["response", '"caf\\u00e9 noir"'],
    ["request", "q=caf%C3%A9+noir"],
  ]);
  expect(unsearched).toBe(4);
  expect((await list({ contains: "(t.a" })).total).toBe(0);
});

test("a URL is matched as people read it, and a HAR has it as the browser sent it", async () => {
  const urls = ["http://a/api/caf%C3%A9", "http://a/api/caf%c3%a9/menu?f[a]=%#top", "http://xn--bcher-kva.example/"];
  const { capture, ids } = await stored(urls.map((url, n) => begin(n + 1, { url })));
  expect([await ids({ match: "CAFÉ" }), await ids({ match: "bücher.example" })]).toEqual(["r1 r2", "r3"]);
  expect((await bridge.call("get_request", { capture, request: "café" })).id).toBe("r1");
  expect((await bridge.call("list_events", { capture, match: "café" })).total).toBe(2);
  const { log } = (await bridge.send({ path: `/v1/captures/${capture}/har` })).body;
  expect([log.entries[1].request.url, log.comment]).toEqual(["http://a/api/caf%c3%a9/menu?f[a]=%", undefined]);
});

test("MCP diagnoses a stored capture", async () => {
  const { capture } = await stored(begin(1), answer(1, 500), ended(1));
  expect(await mcp.says("diagnose", { capture, reload: false, tab: null })).toMatch(/^http_error/);
});
