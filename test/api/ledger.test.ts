import {
  appendFileSync,
  cpSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { limits } from "../../api/contract/limits.ts";
import { operations } from "../../api/contract/operations.ts";
import { callsWith, requestFor, startBridge } from "../harness/bridge.ts";
import { fakeBrowser, shakeHands } from "../harness/fake-browser.ts";
import { dataOfReport } from "../harness/report.ts";
import { scratch, until } from "../harness/scratch.ts";

const credentialOf = ({ id, key }) => ({ kind: "pairing", pairing: id, secret: key });
const captureRoutes = Object.entries(operations).filter(
  ([name, { input }]) => "capture" in input.shape && name !== "delete_capture",
);
const exchange = (request, url, more = {}) => [
  { type: "request", request, url, method: "GET", resourceType: "fetch", ...more },
  { type: "response", request, url, status: 500 },
  { type: "response_body", request, url, body: { contentType: "text/plain", size: url.length }, data: url },
];
const log = async (bridge, limit = 50) => (await bridge.call("list_activity", { limit })).activity;
const follow = (agent, id) =>
  fetch(`${agent.url}/v1/captures/${id}/stream`, { headers: { authorization: `Bearer ${agent.token}` } });

/** Resolves once the bridge has dealt with the message. */
async function say(browser, message) {
  const from = browser.heard.length;
  browser.send(message);
  browser.send({ type: "ping" });
  await until(() => browser.heard.slice(from).some(({ type }) => type === "pong"));
}

async function visit(bridge, pairing, errand = {}) {
  const peer = await shakeHands(bridge, credentialOf(pairing));
  peer.send({ type: "visit", ...errand });
  await peer.closed;
  return peer.heard.slice(2);
}

async function recorded(...events) {
  const bridge = await startBridge();
  const browser = await fakeBrowser(bridge);
  const agent = await bridge.as("Agent");
  const { id } = await agent.call("start_capture", { tab: "active" });
  browser.feed(id, ...events);
  await agent.events();
  return { bridge, browser, agent, id, pairing: browser.welcome.pairing };
}

async function restart(bridge, agent, signal = "SIGTERM") {
  await bridge.stop(signal);
  const next = await startBridge({ home: bridge.home });
  return [next, agent && callsWith(next.url, agent.token)];
}

async function expectClosed(agent, capture, code, why) {
  for (const [name, { example }] of captureRoutes)
    expect([name, await agent.refusal(name, { ...example, capture })]).toMatchObject([
      name,
      { code, message: expect.stringContaining(why) },
    ]);
  expect(await agent.call("list_captures")).toMatchObject({ captures: [], total: 0, closed: 1 });
}

test("a browser hears of the session, of the good tokens and of the bridge's end", async () => {
  const { bridge, browser, agent, pairing } = await recorded();
  const good = () => browser.heard.findLast(({ type }) => type === "tokens").ids;
  expect([browser.welcome.tokens, good()]).toEqual([["session"], ["session", agent.id]]);
  await say(browser, { type: "revoke_token", id: agent.id });
  expect(good()).toEqual(["session"]);
  expect(browser.heard.findLast(({ type }) => type === "overview")).toMatchObject({ tokens: [], storedCaptures: 1 });
  const [next] = await restart(bridge);
  expect(browser.heard.at(-1)).toEqual({ type: "goodbye" });
  expect((await shakeHands(next, credentialOf(pairing))).welcome.session).not.toBe(browser.welcome.session);
});

test("Off closes a browser's captures and streams to named tokens, across restarts, until it is on again", async () => {
  const { bridge, browser, agent, id, pairing } = await recorded(...exchange("r1", "http://site.test/a"));
  const stream = await follow(agent, id);
  browser.send({ type: "bye", reason: "switched_off" });
  expect(await stream.text()).toMatch(/event: closed\ndata: .*switched pillion off.*\n\n$/);
  await expectClosed(agent, "latest", "denied", "switched pillion off");
  expect(await bridge.requests({ capture: id })).toHaveLength(1);
  const [next, again] = await restart(bridge, agent);
  await fakeBrowser(next);
  await expectClosed(again, id, "denied", "has not connected");
  await fakeBrowser(next, {}, credentialOf(pairing));
  expect(await again.requests()).toHaveLength(1);
  await next.call("revoke_pairing", { id: pairing.id });
  await expectClosed(again, id, "denied", "no longer paired");
  expect((await again.call("delete_capture", { capture: id })).deleted).toEqual([id]);
});

test("a visit delivers what was done while off, and gives agents no browser", async () => {
  const { bridge, browser, agent, id, pairing } = await recorded();
  const other = await bridge.as("Other");
  browser.socket.terminate();
  await bridge.connected(0);
  const changes = [{ operation: "block_site", site: "bank.test", time: 5 }];
  expect(await visit(bridge, pairing, { revoke: [other.id, "gone"], changes })).toEqual([
    {
      type: "visited",
      tokens: [expect.objectContaining({ id: agent.id })],
      activity: expect.arrayContaining([expect.objectContaining(changes[0])]),
      storedCaptures: 1,
    },
  ]);
  expect((await other.refusal("status")).status).toBe(401);
  await expectClosed(agent, id, "denied", "switched pillion off");
  await visit(bridge, pairing, { unpair: true });
  expect((await bridge.call("list_pairings")).total).toBe(0);
  expect(bridge.serving.stdout.match(/Mock 1 connected/g)).toHaveLength(1);
});

test("Block takes a site's requests and lines out of every answer, and closes a capture of its pages", async () => {
  const { bridge, browser, agent, id, pairing } = await recorded(
    ...exchange("r1", "http://site.test/open"),
    ...exchange("r2", "http://www.bank.test/hidden", { resourceType: "frame", frame: 7 }),
    ...exchange("r3", "http://cdn.test/hidden", { headers: ["Referer: http://bank.test/"] }),
    { type: "console", level: "error", text: "hidden", frame: 7 },
    { type: "exception", text: "hidden", source: "http://bank.test/a.js:1:2" },
    { type: "navigation", url: "http://shop.test/" },
  );
  const stream = await follow(agent, id);
  await say(browser, { type: "blocked", sites: ["bank.test"] });
  expect(await stream.text()).toMatch(/event: closed\ndata: .*blocked a site/);
  await agent.call("stop_capture", { capture: id });
  for (const [name, { example, status: done = 200 }] of captureRoutes) {
    const { status, text } = await agent.send(requestFor(name, { ...example, capture: id }));
    const told = name === "get_report" ? JSON.stringify(dataOfReport(text)) : text;
    const expected = /^get_(profile|trace)$/.test(name) ? 404 : done;
    expect([name, status, told]).toEqual([name, expected, expect.not.stringMatching(/hidden|bank/)]);
  }
  expect(await agent.call("list_events", { capture: id })).toMatchObject({ total: 4, withheld: 8 });
  expect(await agent.call("list_requests", { capture: id })).toMatchObject({ total: 1, withheld: 2 });
  expect((await agent.send(requestFor("get_har", { capture: id }))).body.log.comment).toContain("left out: 2");
  expect((await agent.call("diagnose_capture", { capture: id })).coverage).toContain("left out: 8");
  expect((await agent.refusal("get_body", { capture: id, request: "r2" })).message).toContain("blocked sites");
  expect(await bridge.requests({ capture: id })).toHaveLength(3);

  const [next, again] = await restart(bridge, agent);
  const back = await fakeBrowser(next, {}, credentialOf(pairing));
  for (const site of ["site.test", "shop.test"]) {
    await say(back, { type: "blocked", sites: [site] });
    await expectClosed(again, id, "site_not_allowed", "blocked");
  }
  await say(back, { type: "blocked", sites: [] });
  expect(await again.requests()).toHaveLength(3);
});

test("captures of format 1 follow a pairing from when it is first heard", async () => {
  const home = join(scratch(), "home");
  cpSync("test/fixtures/home-format-1", home, { recursive: true });
  const read = (name) => JSON.parse(readFileSync(join(home, name), "utf8"));
  const [pairing] = read("pairings.json").pairings;
  const bridge = await startBridge({ home });
  const reader = callsWith(bridge.url, read("fixture.json").token);
  expect((await reader.call("list_captures")).total).toBe(2);
  await visit(bridge, pairing);
  const [next, again] = await restart(bridge, reader);
  expect(await again.call("list_captures")).toMatchObject({ total: 0, closed: 2 });
  const peer = await shakeHands(next, credentialOf(pairing));
  const { capabilities } = (await fakeBrowser(next).then(() => next.call("status"))).browsers[0];
  await say(peer, { type: "ready", id: "abcdef", version: "1", capabilities, focusedAt: 0, blocked: ["127.0.0.1"] });
  expect((await again.refusal("get_capture", { capture: "cbcpbhad" })).code).toBe("site_not_allowed");
  await say(peer, { type: "blocked", sites: [] });
  expect((await again.call("list_captures")).total).toBe(2);
});

test("a prune and the store's limit say what others left, which only the session token deletes", async () => {
  const { bridge, agent, id, pairing } = await recorded();
  await bridge.stop();
  const path = join(bridge.home, "captures", id, "capture.json");
  writeFileSync(path, readFileSync(path, "utf8").replace(/"bytes":\d+/, `"bytes":${limits.storeBytes}`));
  const [next, again] = await restart(bridge, agent);
  await fakeBrowser(next, {}, credentialOf(pairing));
  expect(await next.refusal("start_capture", { tab: "active" })).toMatchObject({
    message: expect.stringContaining("other tokens made 1"),
    hint: expect.stringContaining("--everyone"),
  });
  expect((await next.cli("capture", "prune", "--all")).stdout).toMatch(/^Deleted 0 .* 1 left\. .*--everyone/);
  expect((await again.refusal("prune_captures", { all: true, everyone: true })).code).toBe("insufficient_scope");
  expect(await next.call("prune_captures", { all: true, everyone: true })).toMatchObject({ deleted: [id], left: 0 });
});

test("the activity log has steps, grants and what was asked, holds no input, and survives a crash", async () => {
  const bridge = await startBridge();
  const refused = () => ({ error: { code: "denied", message: "No.", hint: "None." } });
  const browser = await fakeBrowser(bridge, {
    get_tab: ({ tab }) => ({ id: tab }),
    fill: () => ({}),
    click: refused,
    request_access: refused,
  });
  const { tab } = browser;
  const agent = await bridge.as("Asker");
  await agent.refusal("steps", {
    tab,
    steps: [
      { action: "fill", ref: "e1", value: "hunter2" },
      { action: "click", ref: "e2" },
    ],
  });
  await agent.refusal("request_access", { want: "site", site: "shop.test/?key=hunter2", reason: "hunter2" });
  await say(browser, {
    type: "grant",
    change: {
      operation: "share_tab",
      tab,
      site: "http://a.test/hunter2",
      level: "read",
      agent: { id: agent.id, name: "Asker" },
    },
  });
  const path = join(bridge.home, "activity.jsonl");
  await until(
    () => readdirSync(bridge.home).includes("activity.jsonl") && readFileSync(path, "utf8").includes("share_tab"),
  );
  await bridge.stop("SIGKILL");
  appendFileSync(path, '{"seq":9,"ti');
  const [next] = await restart(bridge);
  const entries = await log(next, 7);
  expect(entries).toMatchObject([
    { agent: "pillion", detail: "damaged lines skipped: 1" },
    { agent: "You, in the popup", operation: "share_tab", tab, site: "http://a.test", detail: "read for Asker" },
    { agent: "Asker", operation: "request_access", site: "https://shop.test", detail: "want site", outcome: "denied" },
    { operation: "steps", tab, outcome: "denied" },
    { operation: "click", tab, detail: "step 2 of 2", outcome: "denied" },
    { operation: "fill", tab, detail: "step 1 of 2", outcome: "ok" },
    { operation: "create_token", detail: "control for Asker" },
  ]);
  expect([statSync(path).mode & 0o777, readFileSync(path, "utf8").includes("hunter2")]).toEqual([0o600, false]);
  expect(await log((await restart(next))[0], 7)).toEqual(entries);
});

test("the activity log keeps to its size, and counts what it dropped", async () => {
  const bridge = await startBridge();
  const browser = await fakeBrowser(bridge);
  const before = (await bridge.call("list_activity")).total;
  const long = "é".repeat(1_000);
  for (let n = 0; n < 12_000; n++) {
    browser.send({
      type: "grant",
      change: { operation: "share_tab", tab: `${n}`, site: long, agent: { id: "", name: long } },
    });
    if (n % 3_000 < 2_999) continue;
    await say(browser, { type: "focused", at: 0 });
    await log(bridge, 1);
    expect(statSync(join(bridge.home, "activity.jsonl")).size).toBeLessThanOrEqual(limits.activityBytes);
  }
  const { activity, total, dropped } = await (await restart(bridge))[0].call("list_activity", { limit: 1 });
  expect([activity[0].tab, total + dropped, dropped > 0]).toEqual(["11999", before + 12_000, true]);
});

test("the activity log says that it cannot be written, catches up, and says at the next start if it never did", async () => {
  const bridge = await startBridge();
  const path = join(bridge.home, "activity.jsonl");
  const fill = () => {
    rmSync(path, { force: true });
    symlinkSync("/dev/full", path);
  };
  fill();
  await bridge.as("First");
  expect((await bridge.call("list_activity")).unsaved).toContain("ENOSPC");
  rmSync(path);
  expect((await bridge.call("list_activity")).unsaved).toBeUndefined();
  expect(readFileSync(path, "utf8")).toContain("First");
  fill();
  await bridge.as("Second");
  await bridge.stop();
  rmSync(path);
  expect(await log((await restart(bridge))[0])).toMatchObject([
    { detail: expect.stringContaining("could not be written") },
  ]);
});

test("a token and a pairing that are revoked on a full disk stay revoked", async () => {
  const { bridge, agent, pairing } = await recorded();
  const kept = await bridge.as("Kept");
  const full = ["tokens.json.new", "pairings.json.new"].map((name) => join(bridge.home, name));
  for (const path of full) symlinkSync("/dev/full", path);
  await bridge.call("revoke_token", { id: agent.id });
  await bridge.call("revoke_pairing", { id: pairing.id });
  for (const path of full) rmSync(path);
  const [next, again] = await restart(bridge, agent, "SIGKILL");
  expect((await again.refusal("status")).status).toBe(401);
  expect((await shakeHands(next, credentialOf(pairing))).answer.reason).toBe("bad_proof");
  const later = await next.as("Later");
  expect(readdirSync(bridge.home).filter((name) => name.startsWith("tokens"))).toEqual(["tokens.json"]);
  expect(JSON.parse(readFileSync(join(bridge.home, "tokens.json"), "utf8")).tokens).toMatchObject([
    { id: kept.id },
    { id: later.id },
  ]);
});

test("calls with no token take one entry, however they vary, so they push no others out", async () => {
  const bridge = await startBridge();
  await bridge.as("kept");
  const stranger = callsWith(bridge.url, "wrong");
  for (const name of ["status", "list_tabs", "list_patches", "status", "list_tabs"]) await stranger.refusal(name);
  await bridge.stop();
  expect(await log(await startBridge({ home: bridge.home }))).toMatchObject([
    { operation: "several", outcome: "unauthorized", count: 5 },
    { operation: "create_token" },
  ]);
});
