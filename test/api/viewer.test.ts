import { beforeAll, expect, test } from "vitest";
import { callsWith, http, startBridge } from "../harness/bridge.ts";

let bridge;
beforeAll(async () => {
  bridge = await startBridge();
});

const signIn = (code, headers = {}) =>
  http(`${bridge.url}/viewer/sign-in`, { method: "POST", headers: { "pillion-code": code, ...headers } });
const newCode = async () => (await bridge.call("create_viewer_code")).code;
const logged = async () => (await bridge.call("list_activity", { limit: 1_000 })).activity;
const file =
  '{"log":{"entries":[{"startedDateTime":"2025-01-01T00:00:00Z","request":{"method":"GET","url":"https://a.test/"},"response":{"status":200}}]}}';

test("a visit needs no token, cannot be framed, and is no intruder, even with the last bridge's token", async () => {
  const before = await logged();
  for (const path of ["/", "/viewer/app.js", "/viewer/app.css", "/favicon.ico"]) {
    const { status, headers } = await http(bridge.url + path);
    expect(status).toBe(200);
    expect(headers["content-security-policy"]).toMatch(
      /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
    );
  }
  expect((await callsWith(bridge.url, "viewer_ended").refusal("status")).status).toBe(401);
  expect(await logged()).toEqual(before);
});

test("a code signs in once, is no token itself, and is not for another site", async () => {
  const code = await newCode();
  expect((await callsWith(bridge.url, code).refusal("status")).status).toBe(401);
  expect((await signIn(code, { origin: "https://other.test" })).status).toBe(403);
  const { token } = (await signIn(code)).body;
  expect(token).not.toBe(bridge.token);
  await callsWith(bridge.url, token).call("list_tokens");
  for (const bad of [code, ""]) expect((await signIn(bad)).status).toBe(401);
});

test("a named token gets no code", async () => {
  expect((await (await bridge.as("Agent")).refusal("create_viewer_code")).code).toBe("insufficient_scope");
});

test("what the viewer does is logged under its name, but not its refreshing", async () => {
  const viewer = callsWith(bridge.url, (await signIn(await newCode())).body.token);
  const { id } = await viewer.call("import_capture", { file });
  await viewer.call("list_captures");
  await viewer.call("get_capture", { capture: id });
  expect((await logged())[0]).toMatchObject({ agent: "The viewer", operation: "import_capture" });
});

test("only the session token is told whose a capture is", async () => {
  const agent = await bridge.as("Codex");
  const { id } = await agent.call("import_capture", { file });
  const ownerFor = async (caller) => (await caller.call("list_captures")).captures.find((each) => each.id === id).owner;
  expect([await ownerFor(bridge), await ownerFor(agent)]).toEqual(["Codex", undefined]);
});

test("`pillion view` gives a link to the capture that signs in", async () => {
  const { id } = await bridge.call("import_capture", { file });
  const [place, code] = (await bridge.cli("view", id, "--print")).stdout.trim().split("?code=");
  expect(place).toBe(`${bridge.url}/#/captures/${id}`);
  expect((await signIn(code)).status).toBe(200);
  expect((await bridge.cli("view", "missing", "--print")).stderr).toContain("not_found");
});
