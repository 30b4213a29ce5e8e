import { describe, expect, test } from "vitest";
import { decidePatch } from "../../extension/rules/patch-decision.ts";

const decide = (rule, patcher, request) =>
  decidePatch({ match: "/api", ...rule }, { method: "GET", type: "fetch", ...request }, patcher);
const edited = (rule) => ({ kind: "edit", rule: { match: "/api", action: "edit", ...rule } });
const pass = { kind: "pass" };

describe.each(["debugger", "webRequest"])("with %s", (patcher) => {
  test("a drop and a redirect are hits", () => {
    const url = "https://shop.test/";
    expect(decide({ action: "drop" }, patcher)).toEqual({ step: { kind: "cancel" }, counts: "hit" });
    expect(decide({ action: "redirect", redirectUrl: url }, patcher)).toEqual({
      step: { kind: "redirect", url },
      counts: "hit",
    });
  });

  test("a WebSocket goes through only an edit, and is a hit only when dropped", () => {
    const socket = (action) => decide({ action }, patcher, { type: "websocket" });
    expect(socket("edit")).toEqual({ step: pass, counts: "miss", note: "WebSockets are not edited." });
    expect(socket("respond")).toMatchObject({ step: { kind: "cancel" }, counts: "miss" });
    if (patcher !== "hook") expect(socket("drop")).toEqual({ step: { kind: "cancel" }, counts: "hit" });
  });

  test("an edit of the response is not a hit until there is a response", () => {
    expect(decide({ action: "edit", body: "" }, patcher)).toEqual({ step: edited({ body: "" }), counts: "later" });
    expect(decide({ action: "edit", requestHeaders: ["A: 1"] }, patcher).counts).toBe("hit");
  });
});

test.each(["debugger", "hook"])("%s makes up any response", (patcher) => {
  const headers = ["Content-Type: application/json; charset=utf-8", "Cache-Control: no-store"];
  expect(decide({ action: "respond", status: 503, body: "{}" }, patcher)).toEqual({
    step: { kind: "respond", status: 503, headers, body: "{}" },
    counts: "hit",
  });
});

test("webRequest answers only a script, with status 200, and cancels the rest as missed", () => {
  const missed = { step: { kind: "cancel" }, counts: "miss" };
  expect(decide({ action: "respond" }, "webRequest", { type: "script" })).toMatchObject({
    step: { kind: "respond" },
    counts: "hit",
  });
  expect(decide({ action: "respond", status: 404 }, "webRequest", { type: "script" })).toEqual(missed);
  expect(decide({ action: "respond" }, "webRequest", { type: "document" })).toEqual(missed);
});

test("webRequest changes a status only after the hook, and otherwise applies the rest as a miss", () => {
  const rule = { action: "edit", status: 500, body: "x" };
  expect(decide(rule, "webRequest")).toEqual({ step: edited({ body: "x" }), counts: "miss" });
  expect(decide(rule, "webRequestAfterHook")).toEqual({ step: edited(rule), counts: "later" });
});

test("the hook leaves to webRequest what webRequest can do, and the counting of edits", () => {
  expect(decide({ action: "drop" }, "hook")).toEqual({ step: pass, counts: "never" });
  expect(decide({ action: "edit", body: "x" }, "hook")).toEqual({ step: pass, counts: "never" });
  expect(decide({ action: "edit", requestBody: "x" }, "hook", { method: "PUT" })).toEqual({
    step: edited({ requestBody: "x" }),
    counts: "later",
  });
});

test.each(["debugger", "hook"])("%s gives a GET no body, not even an empty one, and says so", (patcher) => {
  for (const requestBody of ["x", ""]) {
    const note = "A GET or HEAD request cannot be given a body.";
    expect(decide({ action: "edit", requestBody }, patcher)).toEqual({ step: edited(), counts: "miss", note });
  }
});

test("a changed cookie is a miss only with the debugger", () => {
  const rule = { action: "edit", requestHeaders: ["cookie: a=1"] };
  expect(decide(rule, "debugger").counts).toBe("miss");
  expect(decide(rule, "webRequest").counts).toBe("hit");
});

describe("a preflight", () => {
  const origin = "https://shop.test";
  const preflight = { method: "OPTIONS", headers: [`Origin: ${origin}`, "Access-Control-Request-Method: PUT"] };

  test("is allowed by the debugger, uncounted, unless the real server's answer will do", () => {
    const headers = expect.arrayContaining([
      `Access-Control-Allow-Origin: ${origin}`,
      "Access-Control-Allow-Methods: PUT",
    ]);
    expect(decide({ action: "respond" }, "debugger", preflight)).toMatchObject({
      step: { status: 204, headers },
      counts: "never",
    });
    expect(decide({ action: "edit", body: "x" }, "debugger", preflight)).toEqual({ step: pass, counts: "never" });
  });

  test("gets only an edit's CORS headers from webRequest", () => {
    const rule = { action: "edit", body: "x", headers: ["A: 1", "Access-Control-Allow-Origin: *"] };
    const step = edited({ headers: ["Access-Control-Allow-Origin: *", "Access-Control-Max-Age: 0"] });
    expect(decide(rule, "webRequest", { method: "OPTIONS" })).toEqual({ step, counts: "never" });
    expect(decide({ ...rule, method: "OPTIONS" }, "webRequest", { method: "OPTIONS" }).counts).toBe("later");
  });
});
