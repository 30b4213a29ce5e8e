import { expect, test } from "vitest";
import { Capture } from "../../api/captures/capture.ts";
import { apiErrorIn } from "../../api/captures/diagnosis/api-errors.ts";
import { diagnoseCapture } from "../../api/captures/diagnosis/diagnose.ts";
import { viewWithout } from "../../api/captures/view.ts";
import { diagnosisWriters } from "../../api/compact/diagnosis.ts";
import { scratch } from "../harness/scratch.ts";

const site = "http://shop.test";
let requests = 0;

/** `sent` and `headers` are the request's and the response's. One that is `open` has no ending. */
function load(
  url,
  resourceType,
  { method = "GET", status, patch, cause, sent, headers, body, type = "application/json", open } = {},
) {
  const about = { time: 0, request: `r${++requests}`, url };
  const kept =
    body === undefined
      ? { type: "response_body_unavailable", reason: "not kept" }
      : { type: "response_body", body: { contentType: type, size: body.length }, data: btoa(body) };
  return [
    { type: "request", ...about, method, resourceType, headers: sent },
    status && { type: "response", ...about, status, patch, headers: [`Content-Type: ${type}`, ...(headers ?? [])] },
    !open &&
      (cause
        ? { type: "loading_failed", ...about, resourceType, cause, error: `ERR_${cause}` }
        : { ...about, ...kept }),
  ].filter(Boolean);
}
const thrown = (text, stack) => ({ type: "exception", time: 0, text, stack });
const working = {
  url: site,
  openedAt: 0,
  time: 0,
  loadedForMs: 1,
  quirks: false,
  hasContent: false,
  files: [],
  icons: [],
};

function captureOf(events, page = {}) {
  const capture = Capture.create(scratch(), "owner", { id: "c1", secrets: false, bodies: "text" }, "pairing");
  capture.append(events.flat().map(({ data, ...event }) => ({ event, data })));
  if (page) capture.saveInspection({ page: { ...working, ...page }, notes: [] });
  capture.stop("requested");
  return capture;
}
const diagnose = (events, page) => diagnoseCapture(captureOf(events, page), { limit: 10 });
const findings = async (...events) => (await diagnose(events)).findings;
const causesOf = async (events, page) => (await diagnose(events, page)).findings.map(({ cause }) => cause);

test("a blocked script leads, then the page's errors, and a missing image comes last", async () => {
  expect(
    (
      await findings(
        load("/logo.png", "image", { status: 404 }),
        { type: "console", level: "error", text: "Logged" },
        { type: "console", level: "warn", text: "Only a warning" },
        thrown("Thrown"),
        load("/ads.js", "script", { cause: "blocked_by_extension" }),
      )
    ).map(({ evidence }) => evidence),
  ).toEqual(["ERR_blocked_by_extension", "Thrown", "Logged", "HTTP 404"]);
});

test("a request fails once, and a script that the browser tries again counts once", async () => {
  expect(
    await findings(
      load("/api", "fetch", { status: 500, cause: "connection" }),
      load("/app.js", "script", { cause: "dns" }),
      load("/app.js", "script", { cause: "dns" }),
    ),
  ).toMatchObject([
    { cause: "dns", count: 1 },
    { cause: "http_error", count: 1 },
  ]);
});

test("routine failures are no finding, but a request that the page cancels is", async () => {
  const [begin, cancel] = load("/poll", "fetch", { cause: "aborted_by_page" });
  expect(
    await findings(
      load("/favicon.ico", "image", { status: 404 }),
      load("/film", "media", { cause: "aborted_by_page" }),
      load("/api", "fetch", { method: "OPTIONS", cause: "cors" }),
      load("/moved", "fetch", { status: 399 }),
      ...[begin, load("/next", "document", { status: 200 }), cancel],
    ),
  ).toEqual([]);
  expect(await findings(begin, cancel)).toMatchObject([{ cause: "aborted_by_page", urls: ["/poll"] }]);
});

test("a patch is named as the cause, or beside it", async () => {
  expect(
    await findings(
      load("/a", "fetch", { status: 503, patch: "p1" }),
      { type: "modified", url: "/b", patch: "p2" },
      load("/b", "fetch", { cause: "cors" }),
    ),
  ).toMatchObject([{ cause: "cors", evidence: "ERR_cors, under patch p2" }, { cause: "patched" }]);
});

test("errors that differ only in their numbers are one finding", async () => {
  expect(await findings(thrown("No row 1"), thrown("No row 22"))).toMatchObject([{ evidence: "No row 1", count: 2 }]);
});

test("whatever is left out is said to be, and every failure is counted", async () => {
  const [many] = await findings(...Array.from({ length: 1_100 }, (_, n) => load(`/${n}`, "fetch", { cause: "dns" })));
  expect([many.count, many.urls.length, many.moreUrls]).toEqual([1_100, 10, true]);
  const kinds = Array.from({ length: 1_002 }, (_, n) => thrown(String.fromCodePoint(0x4e00 + n)));
  expect(await diagnose(kinds)).toMatchObject({
    total: 1_000,
    coverage: expect.stringContaining("2 further errors are not grouped."),
  });
});

test("a note replaces a vaguer failure, in either order", async () => {
  const [begin, end] = load("/app.js", "script", { cause: "unknown" });
  const note = { ...begin, type: "request_note", cause: "integrity", reason: "wrong hash" };
  for (const events of [
    [begin, end, note],
    [begin, note, end],
  ])
    expect(await findings(events)).toMatchObject([{ cause: "integrity", count: 1, evidence: "wrong hash" }]);
});

test("a ReferenceError is folded only under the script that should define the name", async () => {
  const blocked = load("https://js.stripe.test/v3", "script", { cause: "blocked_by_extension" });
  expect(
    await findings(
      blocked,
      thrown("ReferenceError: Stripe is not defined"),
      thrown("ReferenceError: totl is not defined"),
    ),
  ).toMatchObject([
    { cause: "blocked_by_extension", consequences: ["ReferenceError: Stripe is not defined"] },
    { evidence: "ReferenceError: totl is not defined" },
  ]);
});

const setting = (cookie, from = site) => [
  load(site, "document", { status: 200 }),
  load(`${from}/login`, "fetch", { status: 200, headers: [`Set-Cookie: ${cookie}`] }),
];

test.for([
  ["sid=x; SameSite=None", "sid: SameSite=None needs Secure"],
  ["sid=x; secure", "sid: Secure needs HTTPS"],
  ["sid=x; Domain=other.test", "sid: Domain=other.test does not cover shop.test"],
  ["sid=x; Domain=co.uk", "sid: Domain=co.uk is a public suffix", "https://shop.co.uk"],
  ["__Host-sid=x; Secure; Path=/a", "__Host-sid: __Host- needs Secure, Path=/ and no Domain", "https://shop.test"],
  ["a=1\n__Secure-sid=x", "__Secure-sid: __Secure- needs Secure"],
  ["sid=x; SameSite=Lax", "sid: SameSite=lax cannot be set from another site", "https://api.other.test"],
])("the cookie %s leads the 401 that follows", async ([cookie, evidence, from = site]) => {
  expect(await findings(...setting(cookie, from), load(`${from}/api/me`, "fetch", { status: 401 }))).toMatchObject([
    { cause: "cookie_rejected", evidence, consequences: ["auth_required /api/me: HTTP 401"] },
  ]);
});

test.for([
  ["sid=x; Domain=.Shop.test; SameSite=Strict; HttpOnly", "http://api.shop.test"],
  ["sid=x; SameSite=None; Max-Age=0", site],
  ["id=x; SameSite=None", "https://ads.test"],
])("the cookie %s from %s is no fault", async ([cookie, from]) => {
  expect(await findings(...setting(cookie, from))).toEqual([]);
});

test("a 401 is routine when it says that nobody is signed in, or when the next try works", async () => {
  const refused = (path, sent) => load(site + path, "fetch", { status: 401, sent });
  expect(await diagnose([refused("/api/me")])).toMatchObject({
    total: 0,
    coverage: expect.stringContaining("/api/me"),
  });
  expect(await causesOf([refused("/orders"), load(`${site}/orders`, "fetch", { status: 200 })])).toEqual([]);
  expect(await causesOf([refused("/orders")])).toEqual(["auth_required"]);
  expect(await causesOf([refused("/api/me", ["Authorization: REDACTED"])])).toEqual(["auth_required"]);
  expect(await causesOf([refused("/api/me")], { waiting: "a spinner" })).toEqual(["auth_required"]);
});

test.for([
  ['{"data":null,"errors":[{"message":"No field"}]}', "GraphQL: No field"],
  ['[{"jsonrpc":"2.0","result":1},{"jsonrpc":"2.0","error":{"code":1,"message":"No method"}}]', "JSON-RPC: No method"],
  ['{ "success" : false, "error": {"message": "Sold out"} }', "success: false, Sold out"],
  ['{"ok":false}', "ok: false"],
  ['{"jsonrpc":"2.0","result":1,"error":null}', undefined],
  ['{"data":{},"errors":[]}', undefined],
  ['{"total":1,"errors":[{"message":"A row of a list of errors"}]}', undefined],
  ['[{"job":1,"success":false}]', undefined],
  ['{"errors":[{"message":"PersistedQueryNotFound"}]}', undefined],
  ['{"ok":false', undefined],
  ['{"error":"Invalid API key"}', "error: Invalid API key"],
  ['{"job":7,"error":"Out of paper"}', undefined],
  ['{"error":""}', undefined],
])("the body %s reports %s", ([body, error]) => {
  expect(apiErrorIn(body)).toBe(error);
});

test("a classic script runs as HTML's type, but a web page or a module does not", async () => {
  const script = (body) => [load(`${site}/a.js`, "script", { status: 200, type: "text/html", body })];
  expect(await causesOf(script("go()"))).toEqual([]);
  expect(await causesOf(script("<!doctype html>"))).toEqual(["wrong_type"]);
  expect(await causesOf(script("go()"), { files: [{ url: `${site}/a.js`, isModule: true }] })).toEqual(["wrong_type"]);
});

test("an open request has hung if the page waits for it, and is otherwise named as a doubt", async () => {
  const open = (path) => [load(site + path, "fetch", { open: true })];
  expect(await causesOf(open("/cart"))).toEqual(["hung"]);
  expect(await causesOf(open("/cart"), { hasContent: true, waiting: "a spinner" })).toEqual(["hung"]);
  expect(await causesOf(open("/poll"), { blank: "<body> is empty" })).toEqual(["hung"]);
  for (const [path, page] of [
    ["/poll", {}],
    ["/cart", { hasContent: true }],
  ])
    expect(await diagnose(open(path), page)).toMatchObject({
      total: 0,
      complete: false,
      coverage: expect.stringContaining(path),
    });
});

test("reading a body is advised only when there is more to read", async () => {
  const advice = async (body) => (await findings(load("/api", "fetch", { status: 500, body })))[0];
  expect(await advice(undefined)).toMatchObject({ evidence: "HTTP 500", next: "Look in the server's log." });
  expect(await advice('{"error":"No table"}')).toMatchObject({
    evidence: "HTTP 500: No table",
    next: "Look in the server's log.",
  });
  expect((await advice(`<pre>${"at line\n".repeat(20)}`)).next).toBe(`Read the body of r${requests}.`);
});

test("a clean bill needs whole evidence, and a tab that draws no frames is not called blank", async () => {
  const says = async (events, page) => diagnosisWriters.diagnose(await diagnose(events, page)).split("\n")[0];
  expect(await says([])).toBe("Nothing found wrong.");
  expect(await says([], { blank: "#app is empty", drawsFrames: true })).toBe("blank_page #app is empty");
  for (const [events, page] of [
    [[], null],
    [[load("/api", "fetch", { status: 200 })], {}],
    [[], { blank: "#app is empty", drawsFrames: false }],
    [[], { waiting: "a spinner" }],
    [[], { loadedForMs: undefined }],
    [[{ type: "gap", time: 0, lost: 1, reason: "lost" }], {}],
  ])
    expect(await says(events, page)).toBe("No fault seen, but one could have been missed.");
});

test("the look at a page names nothing of a blocked site", async () => {
  const capture = captureOf([], { time: 9_000, loadedForMs: undefined, stoppedAt: "https://bank.test/a.js" });
  expect(JSON.stringify(await diagnoseCapture(capture, { limit: 10 }))).toContain("bank.test");
  expect(JSON.stringify(await diagnoseCapture(viewWithout(capture, ["bank.test"]), { limit: 10 }))).not.toContain(
    "bank.test",
  );
});

test("an error of the JSON parser leads back to the answer that it fits", async () => {
  const answer = (path, body, type) => load(path, "fetch", { status: 200, body, type });
  const others = [answer("/good", "{}"), answer("/note", "Saved", "text/plain")];
  const [atTag, atEnd] = ["Unexpected token '<', is not valid JSON", "Unexpected end of JSON input"];
  for (const [bad, error, evidence] of [
    [answer("/bad", "<b>Warning</b>{}"), atTag, "not JSON: <b>Warning</b>{}"],
    [answer("/bad", "<!doctype html>", "text/html"), atTag, "HTML, where the page expected JSON"],
    [answer("/bad", ""), atEnd, "an empty body, where the page expected JSON"],
    [answer("/bad", '{"a":'), atEnd, 'not JSON: {"a":'],
  ])
    expect(await findings(bad, ...others, thrown(error))).toMatchObject([
      { cause: "wrong_type", urls: ["/bad"], evidence, consequences: [error] },
    ]);
  expect(await causesOf([answer("/part", "<p>Hi", "text/html"), thrown(atEnd)])).toEqual(["exception"]);
  expect(await causesOf([answer("/cut", '{"a":')])).toEqual(["wrong_type"]);
  expect(await causesOf([answer("/lines", "{}\n{}\n"), answer("/guarded", ")]}'\n[1]")])).toEqual([]);
});

test("a router's warning of no route is a finding, and React's warning names the component", async () => {
  const warn = (text) => ({ type: "console", level: "warn", time: 0, text });
  expect(await causesOf([warn('[Vue Router warn]: No match found for location "/a"')])).toEqual(["exception"]);
  expect(await findings(thrown("Bad child"), warn("An error occurred in the <User> component."))).toMatchObject([
    { evidence: "In <User>: Bad child" },
  ]);
});

test("an error page is quoted", async () => {
  const quote = async (body) => (await findings(load("/", "document", { status: 500, body })))[0].evidence;
  expect(await quote("<title>Error</title><body>\n<pre>No module &#39;pg&#39;<br>at")).toBe("HTTP 500: No module 'pg'");
  expect(await quote("<html><title>KeyError\n at /cart</title>")).toBe("HTTP 500: KeyError at /cart");
});

test("a body that cannot be unpacked and a socket that does not open get their own advice", async () => {
  const next = async (type, cause, error) =>
    (await findings({ type: "loading_failed", time: 0, request: "r0", url: site, resourceType: type, cause, error }))[0]
      .next;
  expect(await next("script", "unknown", "net::ERR_CONTENT_DECODING_FAILED")).toMatch(/unpacks/);
  expect(await next("websocket", "unknown", "")).toMatch(/Upgrade/);
});

test("Firefox gives no clean bill after a POST whose mode is unknown and whose answer lacks CORS headers", async () => {
  const post = (headers) => [
    load("http://api.test/a", "fetch", { method: "POST", status: 200, body: "{}", sent: [`Origin: ${site}`], headers }),
  ];
  expect((await diagnose(post([]), { isFirefox: true })).coverage).toContain("POST to /a");
  expect((await diagnose(post(["Access-Control-Allow-Origin: *"]), { isFirefox: true })).complete).toBe(true);
});

test("all that a policy stops inline is one finding, which leads when it stops a script", async () => {
  const stopped = (directive) => ({ type: "console", level: "error", time: 0, cause: "csp", text: `By ${directive}` });
  expect(await findings(stopped("style-src-elem"), stopped("script-src-elem"), thrown("No config"))).toMatchObject([
    { cause: "csp", count: 2, evidence: "By script-src-elem; By style-src-elem" },
    { cause: "exception" },
  ]);
});
