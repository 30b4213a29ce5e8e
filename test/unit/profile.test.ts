import { expect, test } from "vitest";
import { findingsOf } from "../../api/captures/profile/findings.ts";
import { compact } from "../../api/compact/answers.ts";
import { withHotStacks } from "../../extension/rules/trace/hot-stacks.ts";
import { ownEvents } from "../../extension/rules/trace/own-events.ts";
import { countTokens } from "../harness/tokens.ts";

// Browsers have this, and Node 20 does not.
Map.groupBy ??= (items, keyOf) =>
  [...items].reduce((groups, item) => groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]), new Map());

const request = (url, ms, more = {}) => ({ url, ms, waitMs: 1, bytes: 9_000, blocksRendering: false, ...more });

test("a fast page has no finding, and a slow one's are ranked by cost", () => {
  const fast = {
    tasks: [{ url: "/a.js", ms: 60, count: 1 }],
    requests: [request("/", 300), request("/img/favicon.svg", 800), request("/a.css", 90, { blocksRendering: true })],
    shifts: [{ element: "p", score: 0.004, pixels: 2, atMs: 9 }],
  };
  expect(findingsOf(fast)).toEqual([]);
  const slow = {
    tasks: [{ url: "/a.js", ms: 700, count: 2 }],
    requests: [
      request("/api", 600),
      request("/a.css", 300, { blocksRendering: true }),
      request("/b", 9, { bytes: 5e6 }),
    ],
    shifts: [{ element: "p", score: 0.1, pixels: 200, atMs: 9 }],
  };
  expect(
    findingsOf(slow)
      .map(({ cause }) => cause)
      .join(" "),
  ).toBe("large_resource layout_shift long_task slow_request render_blocking");
});

test("the short text of many findings with hashed names is under 300 tokens, and says what it left out", () => {
  const url = (n) => `https://cdn.shop.example/assets/chunk-${btoa(String(n ** 9 * 7_919))}.9f8e7d6c5b4a.js?v=20270101`;
  const requests = Array.from({ length: 50 }, (_, n) =>
    request(url(n + 9), 1_234 + n, { waitMs: 1_111, bytes: 812_345 }),
  );
  const findings = findingsOf({ tasks: [], shifts: [], requests }).map((each) => ({ ...each, request: "r123" }));
  const culprits = { lcp: { element: 'img "Our spring collection" @e12', url: url(5) } };
  const vitals = { ttfb: 912, fcp: 2_345, lcp: 5_678, cls: 0.312, inp: 424 };
  const profile = {
    url: "https://shop.example/",
    vitals,
    absent: {},
    culprits,
    findings,
    total: 50,
    notes: [],
    capture: "c07c12se",
  };
  const text = compact("profile", profile, {});
  expect(countTokens(text)).toBeLessThan(300);
  expect(text).toMatch(/\[4\d lesser: get_profile\]/);
  expect(compact("get_profile", profile, {}).match(/slow_request/g)).toHaveLength(50);
});

test("of a shared process, only the tab's own tasks and their samples are kept", () => {
  const on = (name, ts, data, more = {}) => ({ name, ph: "X", pid: 1, tid: 1, ts, args: { data }, ...more });
  const node = (id, parent, functionName, url) => ({
    id,
    parent,
    callFrame: { functionName, url, lineNumber: id, columnNumber: 0 },
  });
  const nodes = [
    node(1, undefined, "(root)"),
    node(2, 1, "mine", "/a.js"),
    node(3, 2, "hot", "/a.js"),
    node(4, 1, "theirs", "/a.js"),
    node(5, 1, "nameless", "/a.js"),
  ];
  const all = [
    on("thread_name", 0, undefined, { ph: "M", args: { name: "CrRendererMain" } }),
    ...[10, 30, 50].map((ts) => on("RunTask", ts, undefined, { dur: 10 })),
    on("FunctionCall", 11, { frame: "top" }),
    on("FunctionCall", 31, { frame: "theirs" }),
    on("TimeStamp", 51, { message: "nameless" }),
    on("FunctionCall", 11, { frame: "theirs" }, { pid: 2 }),
    on("Profile", 0, { startTime: 0 }, { id: "1" }),
    on(
      "ProfileChunk",
      60,
      { cpuProfile: { nodes, samples: [2, 3, 3, 4, 5] }, timeDeltas: [12, 1, 1, 20, 20] },
      { id: "1", tid: 2 },
    ),
  ];
  const own = ownEvents(all, { top: "top", url: "/", isOwnFrame: (frame) => frame === "top", isInReach: () => true });
  expect(JSON.stringify(own)).not.toMatch(/theirs|nameless/);
  expect(withHotStacks([{ url: "/a.js", name: "mine", ms: 99, count: 1 }], own)[0].stack).toBe(
    "at hot (/a.js:4:1)\nat mine (/a.js:3:1)",
  );
});
