import { beforeAll, expect, test } from "vitest";
import { browserName, closeTabsAfterEach, inBrowser, launched } from "../harness/browser.ts";
import { selfSigned } from "../harness/certificate.ts";
import { blocker } from "../harness/extensions.ts";
import { until } from "../harness/scratch.ts";
import { deadUrl, page, startSite } from "../harness/site.ts";
import { countTokens } from "../harness/tokens.ts";
import { ublock } from "../harness/ublock.ts";

const adBlocker = browserName === "firefox" ? ublock : blocker;

inBrowser("diagnosis", { skip: browserName === "firefox" && !ublock() }, () => {
  let bridge;
  let site;
  let secure;
  let untrusted;
  let dead;
  let pages = 0;
  beforeAll(async () => {
    const tls = selfSigned();
    const routes = {
      "/ok.js": "",
      "/ok.txt": "ok",
      "/__utm.js": "",
      "/analytics/analytics.js": "",
      "/down.json": { status: 503 },
      "/never": () => undefined,
      "/never-was-asked": () =>
        until(() => site.hits("/never").length >= site.hits("/never-was-asked").length).then(() => ""),
    };
    [site, secure, untrusted, dead] = await Promise.all([
      startSite(routes),
      startSite(routes, tls),
      startSite(routes, selfSigned()),
      deadUrl(),
    ]);
    bridge = await launched(
      ["--block-site", "third.localhost", "--add-extension", adBlocker(), "--url", `${site.url}/ok.txt`],
      {
        browser: { trusted: { ...tls, port: secure.port } },
      },
    );
    await until(
      () => bridge.evaluate("active", "fetch('/__utm.gif').then(() => false, () => true)"),
      "the blocker to start",
    );
  });
  closeTabsAfterEach(() => bridge);

  const open = (html, { on = site, headers = {} } = {}) => {
    site.routes[`/page${++pages}`] = { headers, body: page(html) };
    return bridge.open(`${on.url}/page${pages}`);
  };
  const diagnose = async (tab, reload = true) => (await bridge.call("diagnose", { tab, reload })).findings;
  const fetching = (url, options = "{}") =>
    `<script>fetch("${url}", ${options}).then((r) => r.text()).catch(() => {})</script>`;
  const xhr = (url) => `<script>{ const x = new XMLHttpRequest(); x.open("GET", "${url}"); x.send() }</script>`;
  // The frame holds the page's load back until then, so that no reload comes in between.
  const abortedOnceSent = (url) =>
    `<script>var wish = new AbortController()</script>${fetching(url, "{signal: wish.signal}")}<iframe src=/never-was-asked onload="wish.abort()"></iframe>`;
  const policy = { headers: { "content-security-policy": "default-src 'self' 'unsafe-inline' data:" } };

  test.for([
    ["a blocked script", "blocked_by_extension", () => ["/__utm.js", (url) => `<script src=${url}></script>`]],
    [
      "a stand-in script",
      "blocked_by_extension",
      () => ["/analytics/analytics.js", (url) => `<script src=${url}></script>`],
    ],
    [
      "a resource for its own origin only",
      "blocked_by_browser",
      () => [`${site.other}/corp.js`, (url) => `<script src=${url}></script>`],
    ],
    [
      "a script against the policy",
      "csp",
      () => [`${site.other}/ok.js`, (url) => `<script src=${url}></script>`, policy],
    ],
    ["a fetch against the policy", "csp", () => [`${site.other}/ok.txt`, fetching, policy]],
    ["an XHR against the policy", "csp", () => [`${site.other}/ok.txt`, xhr, policy]],
    ["a simple cross-origin fetch", "cors", () => [`${site.other}/ok.txt`, fetching]],
    ["a failed preflight", "cors", () => [`${site.other}/ok.txt`, (url) => fetching(url, "{method: 'PUT'}")]],
    [
      "an insecure script",
      "mixed_content",
      () => ["http://insecure.test/a.js", (url) => `<script src=${url}></script>`, { on: secure }],
    ],
    ["an insecure fetch", "mixed_content", () => ["http://insecure.test/a", fetching, { on: secure }]],
    ["an unknown host", "dns", () => ["http://nowhere.test/a.js", (url) => `<script src=${url}></script>`]],
    ["a server that is down", "connection", () => [`${dead}/a`, fetching]],
    ["a bad certificate", "tls", () => [`${untrusted.url}/ok.js`, (url) => `<script src=${url}></script>`]],
    ["a missing worker", "http_error", () => ["/worker", (url) => `<script>new Worker("${url}")</script>`]],
    ["a 503", "http_error", () => ["/down.json", fetching]],
    ["the page's own abort", "aborted_by_page", () => ["/never", abortedOnceSent]],
  ])("%s is %s", async ([, cause, make]) => {
    site.routes["/corp.js"] = { headers: { "cross-origin-resource-policy": "same-origin" }, body: "" };
    const [url, html, options] = make();
    const tab = await open(html(url), options);
    expect(await diagnose(tab)).toMatchObject([{ cause, count: 1, urls: [expect.stringContaining(url)] }]);
    expect(new Set((await bridge.requests({ failed: true })).map((request) => request.cause))).toEqual(
      new Set([cause]),
    );
  });

  test("a blocked site's frame is not loaded, and its site is not named", async () => {
    const tab = await open(`<iframe src="${site.third}/private"></iframe>`);
    for (const reload of [false, true])
      expect(await diagnose(tab, reload)).toMatchObject([{ cause: "blocked_by_user", urls: ["about:blocked"] }]);
    expect(site.hits("/private")).toEqual([]);
  });

  test("inline code that the policy stops is named", async () => {
    const tab = await open("<script>1</script>", { headers: { "content-security-policy": "script-src 'self'" } });
    expect(await diagnose(tab)).toMatchObject([{ cause: "csp", count: 1 }]);
  });

  test("a healthy page gives no findings, with or without a reload", async () => {
    site.routes["/open.txt"] = { headers: { "access-control-allow-origin": "*" }, body: "ok" };
    const cross =
      fetching(`${site.other}/open.txt`) + fetching(`${site.other}/ok.txt`, "{mode: 'no-cors', method: 'POST'}");
    site.routes["/none"] = { status: 204 };
    site.routes["/data.json"] = '{"a":1}';
    site.routes["/feed"] = (_, response) =>
      void response.writeHead(200, { "content-type": "text/event-stream" }).write("data: 1\n\n");
    const bodiless =
      fetching("/none", "{method: 'POST'}") +
      fetching("/ok.txt", "{method: 'HEAD'}") +
      fetching(`${site.other}/data.json`, "{mode: 'no-cors'}");
    const tab = await open(
      `${bodiless}<script>new EventSource("/feed").onmessage = (e) => e.target.close()</script><script src=/ok.js></script><script src=${site.other}/ok.js></script><iframe src=/ok.txt></iframe>${cross}<script>console.warn("fine")</script>`,
    );
    expect(await diagnose(tab, false)).toEqual([]);
    expect(await diagnose(tab)).toEqual([]);
  });

  test("findings are ranked by harm, exceptions are grouped with their stacks, and a patch is not blamed on a blocker", async () => {
    const tab = await open(`<img src=/__utm.gif><script src=/ok.js></script><script src=/__utm.js></script>
      <script>function draw(n) { throw new Error("no widget " + n) } for (const n of [1, 2]) queueMicrotask(() => draw(n))</script>`);
    await bridge.call("add_patch", { tab, match: "/ok.js", action: "drop" });
    expect(await diagnose(tab)).toMatchObject([
      { cause: "blocked_by_extension", types: ["script"] },
      { cause: "exception", count: 2, evidence: "Uncaught Error: no widget 1", stack: expect.stringContaining("draw") },
      { cause: "patched", urls: [`${site.url}/ok.js`] },
      { cause: "blocked_by_extension", types: ["image"] },
    ]);
  });

  test("of 450 requests, the 7 that were blocked lead, in at most 250 tokens", async () => {
    const blocked = Array.from(
      { length: 7 },
      (_, n) => `<script src="/widgets/v2/part-${n}/__utm.js?id=${n}"></script>`,
    );
    // The frame holds the page's load back until every request is made, however slow the machine is.
    site.routes["/many.txt"] = "ok";
    site.routes["/all-made"] = () =>
      until(() => site.hits("/many.txt").length >= 441 * site.hits("/all-made").length).then(() => "");
    const tab = await open(
      `${blocked.join("")}<script>for (let n = 0; n < 441; n++) fetch("/many.txt?" + n).then((r) => r.text())</script><iframe src=/all-made></iframe>`,
    );
    const { stdout } = await bridge.cli("diagnose", "--reload", "--tab", tab, "--timeout-ms", "180000");
    expect(stdout).toMatch(/^blocked_by_extension x7 \(script\).*part-6.*captured: 45\d/s);
    expect(countTokens(stdout)).toBeLessThanOrEqual(250);
  });

  test("without a reload, and in a capture that began late, it reports what the browser still knows", async () => {
    const tab = await open(
      "<script src=/missing.js></script><script src=/__utm.js></script><script>throw new Error('early')</script>",
    );
    const requests = site.seen.length;
    const now = await bridge.call("diagnose", { tab });
    await bridge.call("start_capture", { tab });
    const late = await bridge.call("diagnose_capture", { capture: "latest" });
    const replays = (await bridge.call("status")).browsers[0].capabilities.consoleReplay;
    for (const { findings, coverage } of [now, late]) {
      expect(
        findings.map(
          ({ cause, urls }) =>
            `${cause} ${urls[0]
              .split("/")
              .at(-1)
              .replace(/page.*/, "")}`,
        ),
      ).toEqual(
        replays
          ? ["blocked_by_extension __utm.js", "http_error missing.js", "exception "]
          : ["blocked_by_extension __utm.js", "http_error missing.js"],
      );
      expect(coverage).toContain("reload");
    }
    expect(late.coverage).toContain("began after the page");
    expect(site.seen).toHaveLength(requests);
  });
});
