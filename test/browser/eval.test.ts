import { beforeAll, expect, test } from "vitest";
import { browserName, inBrowser, launched } from "../harness/browser.ts";
import { until } from "../harness/scratch.ts";
import { page, startSite } from "../harness/site.ts";

const isolates = browserName === "chromium";

inBrowser("eval", () => {
  let bridge;
  let site;
  let tab;
  beforeAll(async () => {
    site = await startSite({
      "/": page("<h1 id=top>Hello</h1><script>var p = Promise.resolve(7); let lexical = 'seen'</script>"),
      "/strict": {
        headers: {
          "content-security-policy": "script-src 'self'; require-trusted-types-for 'script'; report-uri /report",
        },
        body: page("<script src=/state.js></script>"),
      },
      "/state.js":
        "const appState = {user: 'ada'}; const violations = []; addEventListener('securitypolicyviolation', (e) => violations.push(e.blockedURI))",
      "/hostile": page(
        "<script>JSON = null; Promise = null; Array.prototype.toJSON = () => 'spoiled'; window.eval = null</script>",
      ),
      "/framed": () => page(`<iframe src="${site.other}/"></iframe><iframe srcdoc="<p>inline"></iframe>`, "Outer"),
      "/latin": { headers: { "content-type": "text/html; charset=iso-8859-1" }, body: page("") },
      "/mark": "",
    });
    bridge = await launched();
    tab = await bridge.open(site.url);
  });

  test("navigator.webdriver is false", async () => {
    expect(await bridge.call("eval", { tab, code: "navigator.webdriver" })).toEqual({
      value: false,
      type: "boolean",
      world: "page",
    });
  });

  test("sees the page's variables under a strict CSP and Trusted Types, and causes no violation", async () => {
    const strict = await bridge.open(`${site.url}/strict`);
    expect(await bridge.evaluate(strict, "appState.user")).toBe("ada");
    if (isolates) expect(await bridge.evaluate(strict, "document.title", { world: "isolated" })).toBe("Test");
    // A violation of the page's own shows that any earlier one would have been noted by now.
    await bridge.evaluate(strict, "document.body.setAttribute('x', 1); try { document.body.innerHTML = 'x' } catch {}");
    await expect.poll(() => bridge.evaluate(strict, "violations")).toEqual(["trusted-types-sink"]);
  });

  test.for([
    ["return 1", 1],
    ["await p", 7],
    ["p", 7],
    ["{a: 1}", { a: 1 }],
    ["const a = 1; a + 1", 2],
    ["lexical // a comment", "seen"],
    ["if (1) { 'yes' } else { 'no' }", "yes"],
    ["'é😀\\n\\0\"'", 'é😀\n\0"'],
  ])("%s, twice", async ([code, value]) => {
    expect(await bridge.evaluate(tab, code)).toEqual(value);
    expect(await bridge.evaluate(tab, code)).toEqual(value);
  });

  test.for([
    ["undefined", "undefined", "undefined"],
    ["null", "null", null],
    ["0", "number", 0],
    ['""', "string", ""],
    ["NaN", "number", "NaN"],
    ["10n", "bigint", "10n"],
    ["new Map([['a', 1]])", "map", 'Map(1) {"a" => 1}'],
    ["document.querySelector('h1')", "node", '<h1 id="top">Hello</h1>'],
    ["document.querySelectorAll('h1')", "nodelist", ['<h1 id="top">Hello</h1>']],
    ["new TypeError('bad')", "error", "TypeError: bad"],
    ["const o = {n: 1}; o.self = o; o", "object", { n: 1, self: "[Circular]" }],
    ["new Date(0)", "date", "1970-01-01T00:00:00.000Z"],
    ["window", "window", "[Window]"],
  ])("%s is told from other values, in each world", async ([code, type, value]) => {
    for (const world of isolates ? ["page", "isolated"] : ["page"])
      expect(await bridge.call("eval", { tab, code, world })).toEqual({ value, type, world });
  });

  test.for([
    ["1 +", /^SyntaxError: Unexpected token/],
    ["nowhere", /^ReferenceError: nowhere is not defined/],
    ["Promise.reject(new Error('refused'))", /^Error: refused/],
    ["throw {code: 7}", /^Uncaught {"code":7}/],
  ])("%s is a script_error", async ([code, message]) => {
    expect(await bridge.refusal("eval", { tab, code })).toMatchObject({
      status: 422,
      code: "script_error",
      message: expect.stringMatching(message),
    });
  });

  test("errors stay out of the page, and code that throws has run exactly once", async () => {
    await bridge.evaluate(
      tab,
      "window.runs = 0; window.errors = 0; onerror = onunhandledrejection = () => { errors++ }; 0",
    );
    await bridge.refusal("eval", { tab, code: "runs++; JSON.parse('{')" });
    await bridge.refusal("eval", { tab, code: "runs++; )" });
    expect(await bridge.evaluate(tab, "[runs, errors]")).toEqual([1, 0]);
  });

  test.skipIf(isolates)("the isolated world is unsupported, and nothing runs", async () => {
    const refused = await bridge.refusal("eval", { tab, code: "document.title = 'ran'", world: "isolated" });
    expect(refused).toMatchObject({ code: "unsupported", hint: expect.stringContaining("`world`") });
    expect(await bridge.evaluate(tab, "document.title")).toBe("Test");
  });

  test.runIf(isolates)("the isolated world shares the DOM and not the variables", async () => {
    expect(await bridge.evaluate(tab, "[typeof lexical, document.title]", { world: "isolated" })).toEqual([
      "undefined",
      "Test",
    ]);
  });

  test("awaitPromise: false gives the promise itself", async () => {
    expect(
      await bridge.call("eval", { tab, code: "await 0; new Promise(() => {})", awaitPromise: false }),
    ).toMatchObject({ type: "promise" });
  });

  test("a long result gives a preview and no value, until maxChars is raised", async () => {
    const code = "'x'.repeat(3e6)";
    expect(await bridge.call("eval", { tab, code, maxChars: 5 })).toEqual({
      type: "string",
      truncated: true,
      preview: '"xxxx',
      world: "page",
    });
    expect(await bridge.evaluate(tab, code, { maxChars: 4e6 })).toHaveLength(3e6);
  });

  test("a promise that never settles holds up no other call", async () => {
    let settled = false;
    const held = bridge.evaluate(tab, "new Promise((done) => (window.release = done))").finally(() => (settled = true));
    await until(() => bridge.evaluate(tab, "'release' in window"));
    expect(await bridge.refusal("eval", { tab, code: "new Promise(() => {})", timeoutMs: 300 })).toMatchObject({
      status: 504,
      code: "timeout",
    });
    expect(settled).toBe(false);
    await bridge.evaluate(tab, "release('late')");
    expect(await held).toBe("late");
  });

  test("a reload during the call gives navigated, and the code does not run again", async () => {
    const own = await bridge.open(site.url);
    const code =
      "sessionStorage.runs = Number(sessionStorage.runs ?? 0) + 1; location.reload(); await new Promise(() => {})";
    expect(await bridge.refusal("eval", { tab: own, code })).toMatchObject({ status: 409, code: "navigated" });
    expect(await bridge.evaluate(own, "sessionStorage.runs")).toBe("1");
  });

  test("closing the tab during a call gives tab_not_found", async () => {
    const own = await bridge.open(site.url);
    const pending = bridge.refusal("eval", { tab: own, code: "fetch('/mark'); new Promise(() => {})" });
    await until(() => site.hits("/mark").length);
    await bridge.call("close_tab", { tab: own });
    expect(await pending).toMatchObject({ status: 404, code: "tab_not_found" });
    expect(await bridge.refusal("eval", { tab: own, code: "1" })).toMatchObject({ code: "tab_not_found" });
  });

  test("works in a page that replaced JSON and Promise, in another charset, and in about:blank", async () => {
    expect(await bridge.evaluate(await bridge.open(`${site.url}/hostile`), "await 0; ({a: [1]})")).toEqual({ a: [1] });
    expect(await bridge.evaluate(await bridge.open(`${site.url}/latin`), "'é😀'")).toBe("é😀");
    expect(await bridge.evaluate(await bridge.open("about:blank"), "location.href")).toBe("about:blank");
  });

  test("runs in one frame, or in all", async () => {
    const framed = await bridge.open(`${site.url}/framed`);
    const { frames } = await bridge.call("list_frames", { tab: framed });
    const foreign = frames.find(({ url }) => url === `${site.other}/`);
    expect(await bridge.evaluate(framed, "lexical + location.hostname", { frame: foreign.id })).toBe(
      "seenother.localhost",
    );
    const all = await bridge.call("eval", { tab: framed, code: "lexical", frames: true });
    expect(all.frames.map(({ url, value, error }) => [url, value ?? error.code]).sort()).toEqual([
      ["about:srcdoc", "script_error"],
      [`${site.url}/framed`, "script_error"],
      [`${site.other}/`, "seen"],
    ]);
    expect(await bridge.refusal("eval", { tab: framed, code: "1", frame: 987_654 })).toMatchObject({
      code: "not_found",
    });
  });

  test("calls on two tabs never cross", async () => {
    const tabs = [await bridge.open(`${site.url}/?a`), await bridge.open(`${site.url}/?b`)];
    const turns = Array.from({ length: 50 }, (_, turn) => turn);
    const answers = await Promise.all(
      turns.map((turn) => bridge.evaluate(tabs[turn % 2], `location.search + ${turn}`)),
    );
    expect(answers).toEqual(turns.map((turn) => `?${"ab"[turn % 2]}${turn}`));
  });
});
