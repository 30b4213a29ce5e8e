import fc from "fast-check";
import { expect, test } from "vitest";
import { compareCaptures } from "../../api/captures/compare/compare.ts";
import { JsonComparer } from "../../api/captures/compare/json-changes.ts";
import { viewWithout } from "../../api/captures/view.ts";
import { comparisonText } from "../../api/compact/compare.ts";
import { captureOf } from "./fakes/captures.ts";

const compared = (working, broken) => compareCaptures(working, broken, { limit: 50, offset: 0 });
const rows = ({ differences }) =>
  differences.map(({ kind, url, path, before, after }) => [kind, url.replace(/^\w+:..[^/]*/, ""), path, before, after]);
const between = async (before, after) => rows(await compared(captureOf(before), captureOf(after)));

/** One load of a healthy shop, with all that differs between loads drawn from the seed. */
function shop(seed, origin, change = (data) => data) {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 2_000 });
  const next = (below) => numbers.pop() % below;
  const text = (letters, length) => Array.from({ length }, () => letters[next(letters.length)]).join("");
  const hex = (length) => text("0123456789abcdef", length);
  const base62 = (length) => text("0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", length);
  const uuid = () => [8, 4, 4, 4, 12].map(hex).join("-");
  const now = () => 1.7e12 + next(1e9);
  const shuffled = (items) =>
    items
      .map((item) => [next(1e6), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
  const item = (name, price) => ({ id: uuid(), name, price, inStock: true, image: `${origin}/i/${hex(20)}.png` });
  const data = change({ items: [item("Tea", 4), item("Mug", 12.5), item("Pot", 30)], plan: { planId: "pro" } });
  const meta = { requestId: base62(10), at: new Date(now()).toISOString(), took: next(90), ref: base62(21) };
  const script = (path) => ({
    path,
    kind: "script",
    contentType: "text/javascript",
    text: hex(9),
    status: [200, 304][next(2)],
  });
  return shuffled([
    script(`/assets/index-${base62(8)}.js`),
    script(`/static/main.${hex(20)}.chunk.js`),
    script(`/_next/static/${base62(21)}/_buildManifest.js`),
    script(`/app.js?v=${hex(7)}1`),
    {
      path: `/api/cart?_=${now()}`,
      json: { ...data, items: shuffled(data.items), meta },
      headers: [`ETag: ${hex(9)}`],
    },
    { path: `/api/orders/${next(9_999)}`, json: { [uuid()]: { total: 3 }, [uuid()]: { total: 4 }, created: now() } },
    { path: `/api/users/${uuid()}`, json: { name: "Ann" } },
    { path: `/api/users/${uuid()}`, json: { name: "Bob" } },
    {
      path: "/graphql",
      sent: { operationName: "A", query: "query A { a }", variables: { at: now() } },
      json: { a: 1 },
    },
    { path: "/graphql", sent: { operationName: "B", query: "query B { b }" }, json: { b: 1 } },
    ...Array.from({ length: 1 + next(4) }, (_, n) => ({ path: `/api/poll?n=${n}`, json: { ok: true, now: now() } })),
    ...Array.from({ length: 2 + next(3) }, (_, n) => ({ path: "/api/visitors", json: { online: next(50) * 9 + n } })),
    { type: "console", level: "error", text: `Slow frame ${next(99)} in ${uuid()}`, source: `${origin}/app.js:1:1` },
  ]);
}

const origins = fc.constantFrom("https://shop.test", "http://staging.shop.test:8080");
const runs = [fc.nat(), fc.nat(), origins];
const shops = (one, other, origin, change = undefined) =>
  compared(captureOf(shop(one, "https://shop.test")), captureOf(shop(other, origin, change), { origin }));

test("two loads of a healthy page do not differ, on one origin or on two", () =>
  fc.assert(
    fc.asyncProperty(...runs, async (one, other, origin) => {
      const comparison = await shops(one, other, origin);
      expect(rows(comparison)).toEqual([]);
      expect(comparison.complete).toBe(true);
    }),
    { seed: 1, numRuns: 40, endOnFailure: true },
  ));

test.for([
  ["price", "12.5", "125", (data) => (data.items[1].price = 125)],
  ["price", "12.5", '"12.5"', (data) => (data.items[1].price = "12.5")],
  ["inStock", "true", "false", (data) => (data.items[0].inStock = false)],
  ["name", '"Pot"', null, (data) => delete data.items[2].name],
  ["planId", '"pro"', '"free"', (data) => (data.plan.planId = "free")],
])("a %s that goes from %s to %s is the one difference", ([field, before, after, edit]) =>
  fc.assert(
    fc.asyncProperty(...runs, async (one, other, origin) => {
      const { differences } = await shops(one, other, origin, (data) => [edit(data), data][1]);
      expect(differences).toMatchObject([{ kind: "json", path: expect.stringMatching(`\\.${field}$`), before, after }]);
    }),
    { seed: 2, numRuns: 6, endOnFailure: true },
  ),
);

test("any JSON equals itself in another order, and differs from itself with a field more", () => {
  const reversed = (value) =>
    Array.isArray(value)
      ? value.map(reversed).reverse()
      : value && typeof value === "object"
        ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, reversed(item)]))
        : value;
  fc.assert(
    fc.property(fc.jsonValue(), (value) => {
      expect(new JsonComparer().changes({ value }, { value: reversed(value), more: 0 })).toEqual([
        { path: "more", before: undefined, after: 0 },
      ]);
    }),
    { seed: 3, numRuns: 300 },
  );
});

test.for([
  ["model", "iPhone15ProMax", "iPhone16ProMax"],
  ["sku", "SKU-2024-000123", "SKU-2024-000124"],
  ["code", "ERR_PAYMENT_DECLINED_402", "ERR_PAYMENT_DECLINED_403"],
  ["time", "09:00", "10:00"],
  ["day", "2025-01-01", "2025-01-02"],
  ["total", 1_500_000_000, 1_600_000_000],
  ["timeoutMs", 100, 200],
  ["paid", 10, 20],
  ["id", 12, "12"],
  ["token", "[redacted]", null],
])("%s from %s to %s is no noise", ([name, before, after]) => {
  expect(new JsonComparer().changes({ [name]: before }, { [name]: after })).toEqual([{ path: name, before, after }]);
});

test("the likeliest cause comes first", async () => {
  const csp = (policy) => [`Content-Security-Policy: ${policy}`];
  const working = [
    { path: "/logo.png", kind: "image" },
    { path: "/api/next", json: {} },
    { path: "/api/list?currency=EUR", json: { rows: [1] }, headers: csp("script-src 'nonce-a' *") },
    { path: "/pay.js", kind: "script" },
    { path: "/api/me", json: {}, sends: ["Authorization: [redacted]", "Cookie: sid=[redacted]; a=[redacted]"] },
    { path: "/api/slow", json: {} },
  ];
  const broken = [
    { type: "exception", text: "ReferenceError: pay is not defined", source: "https://shop.test/app.js:3:1" },
    { path: "/logo.png", kind: "image", status: 404 },
    { path: "/api/list?currency=USD", json: { rows: null }, headers: csp("script-src 'nonce-b'") },
    { path: "/pay.js", kind: "script", cause: "blocked_by_extension" },
    { path: "/api/me", status: 401, sends: ["Cookie: a=[redacted]"] },
    { path: "/api/slow", pending: true },
  ];
  expect(await between(working, broken)).toEqual([
    ["failed", "/pay.js", undefined, "200", "blocked_by_extension (ERR)"],
    ["status", "/api/me", undefined, "200", "401"],
    ["pending", "/api/slow", undefined, "200", "pending"],
    ["header", "/api/list?currency=USD", "content-security-policy", "script-src 'nonce-a' *", "script-src 'nonce-b'"],
    ["header", "/api/me", "request authorization", "[redacted]", null],
    ["header", "/api/me", "request cookie", "sid", null],
    ["sent", "/api/list?currency=USD", "?currency", '"EUR"', '"USD"'],
    ["json", "/api/list?currency=USD", "rows", "[1]", "null"],
    ["missing", "/api/next", undefined, "200", null],
    ["error", "/app.js:3:1", undefined, null, "ReferenceError: pay is not defined"],
    ["status", "/logo.png", undefined, "200", "404"],
  ]);
});

test("a poll differs when it ends differently, and another API version or one chunk fewer is missed", async () => {
  const job = (...states) => states.map((state) => ({ path: "/job", json: { state } }));
  expect(await between(job("busy"), job("busy", "done"))).toEqual([]);
  expect(await between(job("busy", "done"), job("busy", "failed"))).toEqual([
    ["json", "/job", "state", '"done"', '"failed"'],
  ]);
  const kinds = async (before, after) => (await between(before, after)).map(([kind]) => kind);
  expect(await kinds([{ path: "/v1/a" }], [{ path: "/v2/a" }])).toEqual(["missing", "added"]);
  const chunks = (...hashes) => hashes.map((hash) => ({ path: `/${hash}.js`, kind: "script" }));
  expect(await kinds(chunks("a1b2c3d4", "b1b2c3d4"), chunks("c1b2c3d4"))).toEqual(["missing"]);
});

test("an error that two browsers word differently is not new", async () => {
  const thrown = (text, column) => [{ type: "exception", text, source: `https://shop.test/a.js:7:${column}` }];
  const firefox = captureOf(thrown("TypeError: cart is undefined", 3), { agent: "Firefox/1" });
  const chromium = captureOf(thrown("Uncaught TypeError: Cannot read properties of undefined", 9));
  expect(rows(await compared(firefox, chromium))).toEqual([]);
});

test("secrets and blocked sites stay out, and what was not compared is said", async () => {
  const entries = (password, status) => [
    { path: `/a?access_token=${password}`, json: { password, status } },
    { path: "https://bank.test/b", status },
    { path: "/unkept", contentType: "application/json" },
  ];
  const working = captureOf(entries("[redacted]", 200));
  const broken = captureOf(entries("hunter2hunter2", 500), { secrets: true });
  const text = comparisonText(await compared(...[working, broken].map((each) => viewWithout(each, ["bank.test"]))));
  expect(text).toMatch(/^json r2 https:..shop.test.a\?access_token=\[redacted\] status: 200 → 500\n\[/);
  expect(text).toMatch(/blocked sites left out.*not compared: 1\./);
  expect(text).not.toMatch(/hunter2|bank/);
});
