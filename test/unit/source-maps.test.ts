import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { eachMapping, originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import { transformSync } from "esbuild";
import { expect, test } from "vitest";
import { traceLocally } from "../../api/captures/source-maps/local-maps.ts";
import { keyOf, parseStack, writeStack } from "../../api/captures/source-maps/stack.ts";
import { eventLine } from "../../api/compact/events.ts";
import { CodeLines } from "../../api/contract/source-maps/code-lines.ts";
import { trace } from "../../api/contract/source-maps/trace.ts";
import { describeValue } from "../../extension/page/describe-value.ts";
import { errorStack } from "../../extension/page/error-stack.ts";
import { scratch } from "../harness/scratch.ts";

const url = "https://shop.test/js/app.js";
const at = (line, column) => ({ url, line, column });
const mapOf = (more = {}) => ({ version: 3, sources: ["../src/a.ts"], mappings: "AACE", ...more });
const traceOne = (map, position = at(1, 1)) =>
  trace({ text: JSON.stringify(map), url, script: undefined }, [position], new CodeLines())[0];

test.for([true, false])(
  "a real build maps as trace-mapping maps it, and is stale once changed (minify: %s)",
  (minify) => {
    const source = readFileSync("node_modules/acorn/dist/acorn.js", "utf8");
    const options = { minify, sourcemap: true, sourcesContent: false, sourcefile: "acorn.js" };
    const { code: script, map: text } = transformSync(source, options);
    const oracle = new TraceMap(text);
    const all = [];
    eachMapping(oracle, ({ generatedLine, generatedColumn }) => all.push(at(generatedLine, generatedColumn + 2)));
    const positions = all.filter((_, index) => index % 61 === 60);
    const expected = positions.map(({ line, column }) => originalPositionFor(oracle, { line, column: column - 1 }));
    expect(positions.length).toBeGreaterThan(300);
    expect(trace({ text, url, script }, positions, new CodeLines())).toMatchObject(
      expected.map(({ line, column }) => ({ original: { line, column: column + 1 } })),
    );
    const changed = transformSync(`release(2);${source}`, options).code;
    const onChangedLines = positions.filter(({ line }) => !minify || line === 1);
    const stale = trace({ text, url, script: changed }, onChangedLines, new CodeLines()).filter(({ why }) => why);
    expect(stale.length / onChangedLines.length).toBeGreaterThan(0.9);
  },
);

test("sections, roots, bundlers' prefixes and ignore lists are understood", () => {
  const sections = [0, 10].map((column) => ({
    offset: { line: 0, column },
    map: mapOf({ sources: [`/${column}.ts`] }),
  }));
  expect(traceOne({ sections }, at(1, 12)).original).toMatchObject({ file: "10.ts", line: 2, column: 3 });
  expect(traceOne(mapOf({ sourceRoot: "/lib", sources: ["café 100%.ts"] })).original.file).toBe("lib/café 100%.ts");
  expect(traceOne(mapOf({ sources: ["webpack://shop/./src/a.ts"] })).original.file).toBe("src/a.ts");
  expect(traceOne(mapOf({ ignoreList: [0] })).original.isLibrary).toBe(true);
  expect(traceOne(mapOf(), at(2, 1))).toEqual({ why: expect.stringContaining("does not cover") });
});

test.for([[], {}, mapOf({ mappings: "A!" }), mapOf({ mappings: "AAg" }), mapOf({ sources: [] })])(
  "%j is a broken map",
  (map) => expect(() => traceOne(map)).toThrow("broken source map"),
);

test("code is redacted as a whole file, and a long line is cut around the place", () => {
  const body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7";
  const text = `const a = \`-----BEGIN PRIVATE KEY-----\r\n${body}\r\n${body}\r\n-----END PRIVATE KEY-----\`; fail();`;
  expect(new CodeLines().around(text, 4, 1)).toMatch(/^3 REDACTED_+\n4> .*fail\(\);$/);
  expect(new CodeLines().around(`${"a(); ".repeat(99)}fail();`, 1, 496)).toMatch(/^1> ….{50,70}fail\(\);$/);
});

test("both browsers' stacks give the same frames", () => {
  const chromium = `at async load (${url}:1:2)\n at Array.map (<anonymous>)\n at https://cdn.test/@x/y@1/(a).js:3:4`;
  const firefox = `async*load/<@${url}:1:2\nmap@self-hosted:5:6\n@https://cdn.test/@x/y@1/(a).js:3:4`;
  const frames = [
    { ...at(1, 2), name: "load" },
    { url: "https://cdn.test/@x/y@1/(a).js", line: 3, column: 4 },
  ];
  for (const stack of [chromium, firefox]) expect(parseStack(stack)).toEqual([{ frames }]);
});

test("libraries and recursion are folded, and what is left out is counted", () => {
  const library = "at https://shop.test/node_modules/.vite/deps/react-dom_client.js?v=1:1:1\n";
  const own = (line) => `at ${url}:${line}:1\n`;
  const stack = `${library.repeat(2)}${own(1).repeat(3)}${[2, 3, 4, 5, 6].map(own).join("")}Caused by: Error: x\n${own(1)}`;
  const known = new Map([
    [keyOf(at(1, 1)), { original: { file: "src/a.ts", line: 7, column: 2, name: "draw" }, code: "7> draw()" }],
    [keyOf(at(2, 1)), { why: "is odd" }],
  ]);
  expect(writeStack(parseStack(stack), known)).toEqual({
    at: "src/a.ts:7:2",
    code: "7> draw()",
    stack: `… 2 in react-dom\nat draw (src/a.ts:7:2) x3\n${[2, 3, 4].map(own).join("")}… 2 more\nCaused by: Error: x\nat draw (src/a.ts:7:2)`,
    unmapped: "app.js is odd.",
  });
});

test("a chain of causes ends at a circle or at the limit, and a message is never a frame", () => {
  const causesOf = (value) => errorStack(value, describeValue, 100_000, 2).match(/^Caused by.*/gm);
  const circle = new Error("a");
  circle.cause = new Error("b", { cause: circle });
  expect(causesOf({ error: circle })).toEqual(["Caused by: Error: b"]);
  expect(causesOf(new AggregateError([1, "two", 3, 4]))).toEqual(
    ["1", "two", "more, past the limit of 2"].map((text) => `Caused by: ${text}`),
  );
  expect(errorStack(new Error("a\n    at fake (x:1:1)"), describeValue, 100_000, 2)).not.toContain("fake");
});

test("a logged error's line names its causes", () => {
  const stack = `at ${url}:1:1\nCaused by: TypeError: No socket\nat ${url}:2:1`;
  expect(eventLine({ type: "console", level: "error", time: 0, text: "Failed", stack })).toBe(
    "console error Failed Caused by: TypeError: No socket",
  );
});

test("no URL leads out of the folder of maps", async () => {
  const [outside, folder] = ((top) => [top, join(top, "maps")])(scratch());
  mkdirSync(folder);
  for (const path of [join(outside, "secret.js.map"), join(folder, "app.js.map")])
    writeFileSync(path, `\ufeff${JSON.stringify(mapOf())}`);
  symlinkSync(join(outside, "secret.js.map"), join(folder, "link.js.map"));
  const find = (path) => traceLocally(folder, `https://shop.test/${path}`, [at(1, 1)], async () => undefined);
  expect(await find("js/app.js?v=2")).toMatchObject([{ original: { file: "src/a.ts" } }]);
  for (const path of ["../secret.js", "..%2fsecret.js", "%2e%2e%5csecret.js", "link.js", "%00.js", "%zz"])
    expect(await find(path), path).toBeUndefined();
});
