import { expect, test } from "vitest";
import { patchMatcher } from "../../api/contract/matching.ts";
import { outcomeOf, unseenBody } from "../../extension/rules/patch-match.ts";
import { mayRead } from "../../extension/rules/patching.ts";

const url = "https://a.test/api";
const post = (bytes, to = url) => ({ url: to, method: "POST", body: { bytes, contentType: "" } });
const replayOf = (...entries) => ({
  match: "*",
  action: "respond",
  replay: {
    capture: "c1",
    passMisses: false,
    entries: entries.map((entry) => ({
      method: "POST",
      url,
      response: { status: 200, headers: [], base64: "" },
      ...entry,
    })),
  },
});

test("a body that cannot be seen is a miss, and only an edit lets it go", () => {
  const outcome = (action) => outcomeOf({ match: "api", action, contains: "x" }, { ...post(""), body: unseenBody }, []);
  expect(["drop", "respond", "redirect", "edit"].map(outcome).map(({ rule, miss }) => [rule.action, !!miss])).toEqual([
    ...Array(3).fill(["drop", true]),
    ["edit", true],
  ]);
});

test("in a replay, anything fits where a secret was, and nowhere else", () => {
  const rule = replayOf(
    { sent: '{"pin":"[redacted]","n":1}' },
    { sent: "b=a%20b&password=[redacted]" },
    { url: `${url}?token=[redacted]&n=1` },
  );
  const requests = [
    post('{"pin":1234,"n":1}'),
    post('{"pin":1234,"n":2}'),
    post("password=x%26y&b=a+b"),
    post("", `${url}?token=abc&n=1#top`),
    post("", `${url}?token=abc&n=12`),
  ];
  expect(requests.map((request) => outcomeOf(rule, request, []).entry)).toEqual([0, undefined, 1, 2, undefined]);
});

test("a recorded failure fails again, and a response that was not kept is a miss", () => {
  const rule = replayOf({ response: undefined }, { response: undefined, lacks: "not kept" });
  expect([[], [0]].map((used) => outcomeOf(rule, post(""), used))).toEqual([
    { rule: { match: "*", action: "drop" }, entry: 0 },
    { rule: { match: "*", action: "drop" }, entry: 1, miss: "not kept" },
  ]);
});

test("another origin reads a recorded response only if its server allowed that", () => {
  const reads = (page, ...headers) => mayRead({ match: "*", action: "respond", recorded: true, headers }, url, page);
  const allowed = "Access-Control-Allow-Origin: https://b.test";
  expect([
    reads("https://a.test/"),
    reads("https://b.test/"),
    reads("https://b.test/", allowed),
    reads("https://c.test/", allowed),
  ]).toEqual([true, false, true, false]);
});

test("a pattern does not match its own escaped form in a query", () => {
  expect(["/api/cart", "/in?next=%2Fapi%2Fcart"].map(patchMatcher("/api/cart"))).toEqual([true, false]);
});
