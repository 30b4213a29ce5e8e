import fc from "fast-check";
import { expect, test } from "vitest";
import { joiner, split } from "../../api/contract/link/parts.ts";
import { pageOf } from "../../api/contract/paging.ts";
import { describeValue } from "../../extension/page/describe-value.ts";
import { compile } from "../../extension/rules/compile.ts";
import { refusal } from "../../extension/rules/levels.ts";
import { tookValue } from "../../extension/rules/values.ts";

test.for([
  ["{a: 1};", { a: 1 }],
  ["{ let a = 2; a }", 2],
  ["try { 1 } finally { 2 }", 1],
  ["for (const n of [1, 2]) n * 2", 4],
  ["[1].map((n) => { return n + 1 })", [2]],
  ["if (1) return\n5", undefined],
  ["for await (const n of [7]) n", 7],
  ["'use strict'; (function () { return this })()", undefined],
])("%s gives its last value", async ([code, value]) => {
  expect(await new Function(`return ${compile(code)}`)()()).toEqual([value]);
});

test("any JSON value is described as itself", () => {
  const property = fc.property(fc.jsonValue(), (value) => {
    const plain = JSON.parse(JSON.stringify(value));
    expect(JSON.parse(describeValue(plain, 1e6, 100).json)).toEqual(plain);
  });
  fc.assert(property, { seed: 1 });
});

test("pages and link parts join up to the whole, and never halve a character", () => {
  const property = fc.property(fc.string({ unit: "binary" }), fc.integer({ min: 1, max: 9 }), (whole, maxChars) => {
    const pages = [pageOf(whole, { offset: 0, maxChars })];
    while (pages.at(-1).truncated) pages.push(pageOf(whole, { offset: pages.at(-1).nextOffset, maxChars }));
    expect(pages.map(({ text }) => text.toWellFormed()).join("")).toBe(whole);
  });
  fc.assert(property, { seed: 1 });
  const long = `{${"😀".repeat(300_000)}`;
  expect(
    split(long)
      .map((part) => part.toWellFormed())
      .map(joiner()),
  ).toEqual([undefined, undefined, long]);
});

test.for([
  [["https://shop.test/", "https://ads.test/"], undefined],
  [["https://shop.test:444/"], "site_not_allowed"],
  [["https://shop.test/", "https://www.BANK.test./"], "site_not_allowed"],
  [["https://shop.test/", "blob:https://bank.test/1"], "site_not_allowed"],
  [["https://shop.test/", "https://notbank.test/"], undefined],
  [["https://shop.test/", "http://127.1:8844/docs"], "site_not_allowed"],
])("reach of %s", ([places, code]) => {
  const rules = {
    ...{ allTabs: null, allowed: [], agentGrants: [], stops: [], stoppedTabs: [] },
    shares: [{ tabId: 1, origin: "https://shop.test", level: "read" }],
    blocked: ["bank.test"],
    bridge: { port: 8844, hosts: [] },
  };
  expect(refusal(1, places, "read", rules)?.code).toBe(code);
  expect(refusal(2, places, "read", rules).code).toBe("tab_not_shared");
});

test.for([
  ["5551234567", "+1 (555) 123-4567", true],
  ["1234.5", "$1,234.50", true],
  ["ab12 3cd", "AB12 3CD", true],
  ["abcdef", "abc", false],
  ["new", "oldnew", false],
  ["1.5", "15", false],
  ["12,50", "1250", false],
  ["12.5", "12,50 €", true],
  ["ada.l@x.io", "adalxio", false],
  ["555-123-4567", "(555) 123 4567", true],
  ["-5", "5", false],
  ["", "left", false],
])("a field given %s that holds %s took it: %s", ([wanted, held, took]) => expect(tookValue(wanted, held)).toBe(took));
