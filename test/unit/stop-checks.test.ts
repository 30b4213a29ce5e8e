import { setImmediate as nextTask } from "node:timers/promises";
import { expect, test } from "vitest";
import { compile } from "../../extension/rules/compile.ts";

const start = (code, run, tools = {}) =>
  new Function(...Object.keys(tools), `return ${compile(code)}`)(...Object.values(tools))(run);

test.for([
  "for (;;) await step()",
  "for (;;) try { await fail() } catch { step() }",
  "try { for (;;) await fail().catch(() => {}) } finally { step() }",
  "try { await step(); await step(); await fail() } finally { step() }",
  "for await (const _ of steps(9)) step()",
  "for await (const _ of steps(3)); step()",
  "outer: for await (const _ of steps(9)) { for (;;) continue outer }",
  "(async () => { for (;;) await step() })(); 0",
  "const again = async () => fail().catch(again); again(); 0",
  "class A { async go() { 'use strict'\n while (await step()); } }; new A().go(); 0",
  "async function* each() { for (;;) yield step() }; for await (const _ of each());",
])("%s goes no further once it has ended", async (code) => {
  const run = { ended: false };
  let taken = 0;
  const step = async () => {
    const isLast = ++taken === 3;
    await nextTask();
    run.ended ||= isLast;
    return taken < 20;
  };
  const fail = () => step().then(() => Promise.reject(new Error("failed")));
  async function* steps(count) {
    for (let left = count; left > 0; left--) yield await step();
  }
  start(code, run, { step, fail, steps });
  for (let task = 0; task < 10; task++) await nextTask();
  expect(taken).toBe(3);
});

test.for([
  "const o = { f() { return this === o } }; log((await o.f)(), (await o).f())",
  "const f = async () => { log(1)\nawait 0\nlog(2)\nawait 0, log(3) }; f(); Promise.resolve().then(() => log('a')).then(() => log('b')); await f()",
  "const f = async () => ({ a: await await 1 }); log(f.name, await f(), new (await Array)(2).length)",
  "log(await (async function () { 'use strict'; return this })())",
  "if (log) for await (const n of [1, 2]) log(n); else log(0)",
  "a: b: for await (const n of [1, 2]) { try { continue a } finally { await log(n) } }",
  "try { await Promise.reject(1) } catch (e) {log(e)} finally {for await (const n of [2]) log(n)}",
  "const f = async () => { await 0; return 7 }; log(await new Function('return ' + f)()())",
  "await 0; class A { static { try { throw 1 } catch { log(1) } } }; [2].forEach((n) => { try {} finally { log(n) } })",
])("%s does what it does without the checks", async (code) => {
  const [plain, checked] = [[], []];
  await new Function("log", `return (async () => {${code}\n})()`)((...values) => plain.push(values));
  await start(code, { ended: false }, { log: (...values) => checked.push(values) });
  expect(plain).not.toEqual([]);
  expect(checked).toEqual(plain);
});

test("the checks move no line, and stay out of an error's message", async () => {
  const code = "await 0\nfor await (const n of [1]) {\n}\n;(await {}).missing()";
  expect(compile(code).split("\n")[3]).toContain("missing");
  await expect(start(code, { ended: false })).rejects.toThrow(/^[^_]*missing is not a function$/);
});
