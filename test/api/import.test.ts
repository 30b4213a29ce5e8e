import { readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { limits } from "../../api/contract/limits.ts";
import { startBridge } from "../harness/bridge.ts";
import { fakeBrowser } from "../harness/fake-browser.ts";
import { overHttp } from "../harness/mcp.ts";
import { scratch, until } from "../harness/scratch.ts";

const pairs = (all) => Object.entries(all).map(([name, value]) => ({ name, value }));
const entry = (second, path, response, request = {}, more = {}) => ({
  startedDateTime: `2025-03-01T10:00:0${second}.1234567+01:00`,
  time: 20,
  request: { method: "GET", url: `https://shop.test${path}`, ...request },
  response: { status: 200, ...response },
  ...more,
});
const har = (...entries) => JSON.stringify({ log: { creator: { name: "WebInspector" }, entries } }, null, 2);
const content = (mimeType, text, more = {}) => ({ content: { mimeType, text, ...more } });
const folders = (bridge) => readdirSync(join(bridge.home, "captures"));

const mixed = har(
  entry(1, "/", content("text/html", "<p>café</p>"), {}, { _resourceType: "document" }),
  entry(2, "/ads.js", { status: 0, _error: "net::ERR_BLOCKED_BY_CLIENT" }, {}, { _resourceType: "script" }),
  entry(3, "/down", { status: -1, _failureText: "NS_ERROR_UNKNOWN_HOST" }),
  entry(4, "/api", {
    status: 500,
    ...content("application/json", btoa('{"error":"no stock"}'), { encoding: "base64" }),
  }),
  entry(5, "/a.css", content("text/css", "p { top: 0 }", { encoding: "base64" }), {}, { _fetchType: "Memory Cache" }),
  entry(6, "/long", content("application/json", "[1,", { size: 5000 })),
  entry(7, "/silent", { status: 0, headers: null }),
  entry(0, ":443", {}, { method: "CONNECT" }),
);

test("a HAR with each program's habits is listed and diagnosed, and survives an export and another import", async () => {
  const bridge = await startBridge();
  const path = join(scratch(), "page.har");
  writeFileSync(path, `\ufeff${mixed.replaceAll("\n", "\r\n")}\r\n`);
  expect((await bridge.cli("import", path)).stdout).toMatch(
    /stopped \(imported\) .*7 requests, 4 failed.*tunnels.*: 1/s,
  );
  const rows = async () => (await bridge.requests()).map(({ type, status, cause }) => [type, status, cause]);
  const expected = [
    ["document", 200, undefined],
    ["script", undefined, "blocked_by_extension"],
    ["fetch", undefined, "dns"],
    ["fetch", 500, "http_error"],
    ["stylesheet", 200, undefined],
    ["fetch", 200, undefined],
    ["fetch", undefined, "unknown"],
  ];
  expect(await rows()).toEqual(expected);
  const body = (request) => bridge.call("get_body", { capture: "latest", request });
  expect([(await body("r1")).body, (await body("r5")).body]).toEqual(["<p>café</p>", "p { top: 0 }"]);
  expect((await body("r6")).incomplete).toMatch(/only part/);
  const diagnosis = await bridge.call("diagnose_capture", { capture: "latest" });
  expect(diagnosis).toMatchObject({
    complete: false,
    coverage: expect.stringMatching(/console.*lacks.*: 1.*no reason.*: 1/),
  });
  expect(JSON.stringify(diagnosis.findings)).toMatch(/no stock/);
  const { text } = await bridge.send({ path: "/v1/captures/latest/har" });
  expect(await (await overHttp(bridge)).says("import_capture", { file: text })).toMatch(/imported/);
  expect(await rows()).toEqual(expected);
});

test("its cookies and passwords reach the disk nowhere, even where they stand before they are sent", async () => {
  const bridge = await startBridge();
  const secrets = ["blue horse&7!", "k3j4h5g6f7d8s9a0q1", "plum-tree-41x", "z9y8x7w6v5u4t3s2"];
  const [password, cookie, basic, listed] = secrets;
  const form = { mimeType: "application/x-www-form-urlencoded", params: pairs({ user: "ann", password }) };
  await bridge.call("import_capture", {
    file: har(
      entry(1, `/echo/${cookie}`, content("text/plain", `kept ${secrets.join(" and ")}`)),
      entry(
        2,
        "/in",
        { headers: pairs({ "Set-Cookie": `a=1\nsid=${cookie}; Path=/` }) },
        { method: "POST", postData: form },
      ),
      entry(
        3,
        "/me",
        {},
        { headers: pairs({ Authorization: `Basic ${btoa(`ann:${basic}`)}` }), cookies: pairs({ v: listed }) },
      ),
    ),
  });
  const files = readdirSync(join(bridge.home, "captures"), { recursive: true, withFileTypes: true });
  const stored = files
    .flatMap((file) => (file.isFile() ? readFileSync(join(file.parentPath, file.name), "utf8") : []))
    .join();
  expect(stored).toContain("kept [redacted] and [redacted] and [redacted] and [redacted]");
  expect([...secrets, "horse"].filter((secret) => stored.includes(secret))).toEqual([]);
});

test("a bad file gets its cause, and leaves nothing behind", async () => {
  const bridge = await startBridge();
  for (const [file, cause] of [
    [mixed.slice(0, -3), /cut short/],
    [mixed.slice(0, 700), /cut short/],
    ["", /is empty/],
    ["PK\x03\x04", /not valid JSON/],
    [`${mixed}${mixed}`, /not valid JSON/],
    ['{"name": "a package"}', /log\.entries/],
    ["[".repeat(5000), /nested/],
    [har(entry(1, "/", {}), { startedDateTime: "2025-03-01", request: { method: "GET" } }), /Entry 2 .*request\.url/],
  ])
    expect((await bridge.refusal("import_capture", { file })).message).toMatch(cause);
  const path = join(scratch(), "large.har");
  expect((await bridge.cli("import", path)).stderr).toMatch(/Cannot read/);
  writeFileSync(path, "");
  truncateSync(path, 50_000_000);
  expect((await bridge.cli("import", path)).stderr).toMatch(/not a HAR/);
  truncateSync(path, limits.importBytes + 1);
  expect((await bridge.cli("import", path)).stderr).toMatch(/too_large/);
  const headers = { "content-length": String(limits.importBytes + 1) };
  expect((await bridge.send({ method: "POST", path: "/v1/captures/import", headers, body: "{" })).status).toBe(413);
  expect(folders(bridge)).toEqual([]);
});

test("an import, a profile and its trace follow a later Block, and an import follows Off", async () => {
  const bridge = await startBridge();
  const slow = (url) => ({ url, ms: 900, waitMs: 800, bytes: 1, blocksRendering: false });
  const measure = () => ({
    ...{ url: "http://site.test/", vitals: {}, absent: {}, notes: [], tasks: [], shifts: [] },
    culprits: { lcp: { element: "img", url: "https://bank.test/logo.png" } },
    requests: [slow("http://site.test/a"), slow("https://bank.test/b")],
    trace: { json: "{}", origins: ["http://site.test", "https://bank.test"] },
  });
  const browser = await fakeBrowser(bridge, { measure });
  const agent = await bridge.as("Agent");
  const file = har(entry(1, "/", content("text/html", "")), entry(2, "", {}, { url: "https://bank.test/b" }));
  await agent.call("import_capture", { file });
  const [{ id }] = (await agent.call("list_captures")).captures;
  const { capture, findings } = await agent.call("profile", { tab: browser.tab });
  const trace = () => agent.send({ path: `/v1/captures/${capture}/trace` });
  expect([findings.length, (await trace()).status]).toEqual([2, 200]);

  browser.send({ type: "blocked", sites: ["bank.test"] });
  await until(async () => (await agent.call("list_requests", { capture: id })).withheld === 1);
  const profile = await agent.call("get_profile", { capture });
  expect(profile.findings).toMatchObject([{ url: "http://site.test/a" }]);
  expect(JSON.stringify(profile)).not.toContain("bank");
  expect((await trace()).body.error.code).toBe("site_not_allowed");

  browser.send({ type: "bye", reason: "switched_off" });
  await until(async () => (await agent.call("list_captures")).closed === 2);
  expect((await agent.refusal("list_requests", { capture: id })).message).toContain("off");
});
