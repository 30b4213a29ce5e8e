import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { dataOpening } from "../../api/captures/report/page.ts";
import { writeReport } from "../../api/captures/report/write-report.ts";
import { CaptureStore } from "../../api/captures/store.ts";
import { limits } from "../../api/contract/limits.ts";
import { http, startBridge } from "../harness/bridge.ts";
import { fakeBrowser } from "../harness/fake-browser.ts";
import { dataOfReport } from "../harness/report.ts";
import { scratch, until } from "../harness/scratch.ts";

const markup = "</script><!--<script><img src=x onerror=alert(1)>";
const exchange = (request, url, data, headers = [], status = 200) => [
  { type: "request", request, url, method: "GET", resourceType: "fetch", headers },
  { type: "response", request, url, status },
  { type: "response_body", request, url, body: { contentType: "text/plain", size: data.length }, data },
];

async function recorded(events, options = {}) {
  const bridge = await startBridge();
  const browser = await fakeBrowser(bridge);
  const { id } = await bridge.call("start_capture", { tab: browser.tab, ...options });
  for (const event of events) browser.feed(id, event);
  await until(async () => (await bridge.call("get_capture", { capture: id })).counts.events === events.length);
  await bridge.call("stop_capture", { capture: id });
  const report = async (query = "") => (await bridge.send({ path: `/v1/captures/latest/report${query}` })).text;
  return { bridge, browser, report };
}

test("markup stays data, and an imported report gives the same report again", async () => {
  const { bridge, report } = await recorded([
    { type: "step", url: "http://shop.test/", action: "click", role: "button", name: markup },
    ...exchange("r1", "http://shop.test/pay", markup, [`X-Note: ${markup}`], 500),
    { type: "exception", text: markup, time: 5 },
  ]);
  const html = await report(`?note=${encodeURIComponent(markup)}`);
  expect(html).not.toMatch(/<img src=x|<!--/);
  const data = dataOfReport(html);
  expect(data).toMatchObject({ note: markup, leftOut: [], bodies: { 4: btoa(markup) }, browser: { version: "1" } });
  expect(data.diagnosis.findings.map(({ cause }) => cause).sort()).toEqual(["exception", "http_error"]);

  const path = join(scratch(), "bug.html");
  writeFileSync(path, `\ufeff${html.replaceAll("\n", "\r\n")}`);
  expect((await bridge.cli("import", path)).stdout).toContain("imported");
  const again = dataOfReport(await report());
  expect(again.info.id).not.toBe(data.info.id);
  expect({ ...again, info: data.info }).toEqual(data);

  for (const [file, why] of [
    [html.slice(0, html.indexOf('"events":[')), "cut short"],
    [html.replace('"action":"click"', '"action":"dance"'), "Event 1"],
    ["<!doctype html><p>Hello", "neither a HAR nor"],
  ])
    expect((await bridge.refusal("import_capture", { file })).message).toContain(why);
  expect((await bridge.call("list_captures")).total).toBe(2);
});

test("a capture that kept secrets gives a report without them, wherever they stand", async () => {
  const secret = "k8Zq3vTn71xWp0Lm";
  const { bridge, report } = await recorded(
    [
      { type: "exception", text: `Could not use ${secret}` },
      ...exchange("r1", `http://shop.test/${secret}`, `You sent ${secret}`, [`Cookie: sid=${secret}`], 500),
    ],
    { secrets: true },
  );
  const data = dataOfReport(await report(`?note=Mine is ${secret}`.replaceAll(" ", "+")));
  expect(JSON.stringify(data)).not.toContain(secret);
  expect([data.info.secrets, atob(data.bodies[4])]).toEqual([false, "You sent [redacted]"]);
  expect(JSON.stringify(await bridge.events())).toContain(secret);
  expect((await bridge.call("list_captures")).total).toBe(1);
});

/** Gives the bridge's answer, by which time it has also heard all that was sent before. */
async function errand(browser, what) {
  const id = browser.heard.length;
  browser.send({ type: "errand", id, errand: what });
  return until(() => browser.heard.slice(id).find((message) => message.id === id && message.type !== "call"));
}

test.for([false, true])("the session token's report has nothing of a blocked site (secrets: %s)", async (secrets) => {
  const secret = "k8Zq3vTn71xWp0Lm";
  const { bridge, browser, report } = await recorded(
    [
      ...exchange("r1", "http://bank.test/balance", "Overdrawn", [`Authorization: Bearer ${secret}`], 500),
      ...exchange("r2", "http://site.test/cart", secrets ? secret : "[redacted]"),
    ],
    { secrets },
  );
  const block = (...sites) => {
    browser.send({ type: "blocked", sites });
    return errand(browser, { do: "discard_bug" });
  };
  await block("site.test");
  expect((await bridge.refusal("get_report", { capture: "latest" })).code).toBe("site_not_allowed");
  await block("bank.test");
  browser.socket.close();
  await bridge.connected(0);
  const data = dataOfReport(await report());
  expect(JSON.stringify(data)).not.toContain("bank.test");
  expect(Object.values(data.bodies).map(atob)).toEqual(["[redacted]"]);
  expect(data.leftOut).toEqual(["Events of blocked sites left out: 3."]);
});

test("what secret fields held is in a private file, and in no export", async () => {
  const bridge = await startBridge();
  const browser = await fakeBrowser(bridge);
  const { id } = await bridge.call("start_capture", { tab: browser.tab, secrets: true });
  browser.send({ type: "fields", capture: id, values: ["plum-tree-47"], names: ["word"] });
  await bridge.call("stop_capture", { capture: id });
  expect(statSync(join(bridge.home, "captures", id, "fields.json")).mode & 0o777).toBe(0o600);
  for (const path of ["", "/report", "/har"]) {
    const { status, text } = await bridge.send({ path: `/v1/captures/${id}${path}` });
    expect([status, text.includes("plum-tree-47")]).toEqual([200, false]);
  }
});

test("the longest note fits in the address, in any script", async () => {
  const note = "壊".repeat(limits.noteChars);
  const { report } = await recorded([]);
  expect(dataOfReport(await report(`?${new URLSearchParams({ note })}`)).note).toBe(note);
});

test("the popup's report is downloaded once, and not by another site", async () => {
  const bridge = await startBridge();
  const browser = await fakeBrowser(bridge);
  await errand(browser, { do: "record_bug", tab: browser.tab });
  const save = async () => (await errand(browser, { do: "report_bug", note: "", screenshot: false })).value.path;
  const status = async (path, headers = {}) => (await http(bridge.url + path, { headers })).status;
  const path = await save();
  expect(await status(path, { origin: "https://other.test" })).toBe(403);
  expect(await status(path, { host: "other.test" })).toBe(403);
  expect([await status(path), await status(path), await status(await save())]).toEqual([200, 404, 200]);
});

test("a report keeps to its limit by leaving out the largest bodies, then the oldest events, and says so", async () => {
  const capture = (await CaptureStore.open(scratch())).create("session", { secrets: false, bodies: "all" });
  const step = { type: "step", url: "http://shop.test/", action: "click", role: "button", name: "Pay" };
  const lines = Array.from({ length: 100 }, () => ({ type: "exception", text: "<".repeat(1_000) }));
  const [large, small] = ["a".repeat(900_000), "small"].map((data, n) => exchange(`r${n + 1}`, "http://a/", data));
  capture.append(
    [step, ...lines, ...large, ...small].map(({ data, ...event }) => ({ event, data: data && btoa(data) })),
  );
  const within = async (maxBytes) => {
    const html = await writeReport(capture, { diagnosis: {}, leftOut: [] }, [dataOpening, "</script>"], maxBytes);
    expect(Buffer.byteLength(html)).toBeLessThanOrEqual(maxBytes);
    return dataOfReport(html);
  };
  const roomy = await within(1e6);
  expect(roomy.leftOut).toEqual(["The largest bodies are left out, to keep the report under 1 MB: 1 of 2."]);
  expect([roomy.events[103].body.truncated, roomy.bodies]).toEqual([
    expect.stringContaining("left out"),
    { 104: "", 107: btoa("small") },
  ]);
  const tight = await within(4e5);
  expect(tight.leftOut[0]).toContain(
    `oldest events are left out, to keep the report under 0.4 MB: ${107 - tight.events.length} of 107`,
  );
  expect([tight.events[0].type, tight.events.at(-1).seq]).toEqual(["step", 107]);
});
