import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { inBrowser, sharedBrowser } from "../harness/browser.ts";
import { bundle, project, viteDevServer } from "../harness/bundlers.ts";
import { until } from "../harness/scratch.ts";
import { page } from "../harness/site.ts";
import { countTokens } from "../harness/tokens.ts";

const key = `ghp_${"a1B2".repeat(9)}`;
const cart = `// Adds up a cart.
export function totalOf(cart) {
  const password = "${key}";
  if (!cart.items) throw new RangeError("No items");
  return cart.items.length + password;
}
`;
const main = `import { totalOf } from "./cart.js";

window.carts = [{}];
window.totals = window.carts.map(totalOf);
window.totalOf = totalOf;
`;
const app = `import { useState } from "react";
import { createRoot } from "react-dom/client";

function Basket() {
  const [items] = useState(null);
  if (!items) {
    throw new Error("No basket");
  }
  return <p>{items.length}</p>;
}
createRoot(document.getElementById("root")).render(<Basket />);
`;
const inCart = {
  // At `new`, or at `RangeError` where the minifier has dropped that word.
  at: expect.stringMatching(/^src\/cart\.js:4:(26|30)$/),
  code: expect.stringMatching(/^3 const password = "REDACTED_+";\n4> if \(!cart.items\) throw .*\n5 return cart/),
  stack: expect.stringMatching(/src\/cart\.js:4:.*\nat .*src\/main\.js:4:/),
};

inBrowser("source maps", () => {
  const folder = mkdtempSync(join(tmpdir(), "pillion-maps-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  const { bridge, site, open } = sharedBrowser({ args: ["--source-maps", folder] });
  let root;
  let script;
  let map;
  beforeAll(async () => {
    const html = page('<div id="root"></div><script type="module" src="/src/app.jsx"></script>');
    root = project({ "src/cart.js": cart, "src/main.js": main, "src/app.jsx": app, "index.html": html });
    const built = await bundle("esbuild", root, { maps: "hidden", name: "bare" });
    [script, map] = [built["/bare/main.js"], built["/bare/main.js.map"]];
  });

  const load = (src) => open(`<p>Shop</p><div id="root"></div><script src="${src}"></script>`);
  const thrown = ({ findings }) => findings.find(({ cause }) => cause === "exception");
  const diagnose = async (src) => thrown(await (await load(src)).does("diagnose", { reload: true }));
  const linked = (path, mapUrl, body = script) => {
    site.routes[path] = `${body}//# sourceMappingURL=${mapUrl}\n`;
    return path;
  };

  test.for([
    ["esbuild", "linked"],
    ["esbuild", "inline"],
    ["webpack", "linked"],
    ["webpack", "inline"],
    ["vite", "linked"],
  ])("a build by %s with a %s map gives the line of source, redacted", async ([bundler, maps]) => {
    const name = `${bundler}-${maps}`;
    Object.assign(site.routes, await bundle(bundler, root, { maps, name }));
    const finding = await diagnose(`/${name}/main.js`);
    expect(finding).toMatchObject(inCart);
    expect(finding.unmapped).toBeUndefined();
  });

  test("React's frames are folded, in Vite's build and on its dev server, in under 200 tokens", async () => {
    Object.assign(site.routes, await bundle("vite", root, { entry: "src/app.jsx", name: "react" }));
    site.routes["/react"] = page('<div id="root"></div><script type="module" src="/react/main.js"></script>');
    for (const url of [`${site.url}/react`, await viteDevServer(root)]) {
      const tab = await bridge.open(url);
      const { capture, ...diagnosis } = await bridge.call("diagnose", { tab, reload: true });
      expect(thrown(diagnosis)).toMatchObject({
        at: expect.stringMatching(/^src\/app\.jsx:7:/),
        code: '6 if (!items) {\n7>   throw new Error("No basket");\n8 }',
        stack: expect.stringMatching(/^at .*app\.jsx:7:\d+\)?\n… \d+ in react-dom/),
      });
      expect(countTokens((await bridge.cli("capture", "diagnose", capture)).stdout)).toBeLessThan(200);
    }
  });

  test("a map is found by header, behind the page's cookie, and on another origin that allows it", async () => {
    site.routes["/header.js"] = { headers: { sourcemap: "/private.map", "set-cookie": "team=1" }, body: script };
    site.routes["/private.map"] = ({ headers }) => (headers.cookie?.includes("team=1") ? map : { status: 403 });
    site.routes["/open.map"] = { headers: { "access-control-allow-origin": "*" }, body: map };
    expect(await diagnose("/header.js")).toMatchObject(inCart);
    expect(await diagnose(linked("/cdn.js", `${site.other}/open.map`))).toMatchObject(inCart);
  });

  test("the page's policy, its fetch and its timings see nothing of a map on its own origin", async () => {
    site.routes["/strict.map"] = map;
    const { does, reads } = await open(`<meta http-equiv="content-security-policy" content="connect-src 'none'">
      <script>seen = []; fetch = () => seen.push("fetch"); onsecuritypolicyviolation = () => seen.push("policy")</script>
      <p>Shop</p><script src="${linked("/strict.js", "strict.map")}"></script>`);
    expect(thrown(await does("diagnose", { reload: true }))).toMatchObject(inCart);
    expect(await reads("[...seen, ...performance.getEntriesByType('resource').map((each) => each.name)]")).toEqual([
      `${site.url}/strict.js`,
    ]);
  });

  test("a map of 20 MB is read", async () => {
    const { sources, sourcesContent, ...rest } = JSON.parse(map);
    const more = { sources: [...sources, "big.js"], sourcesContent: [...sourcesContent, 'say("a");\n'.repeat(1.6e6)] };
    site.routes["/big.map"] = JSON.stringify({ ...rest, ...more });
    expect(await diagnose(linked("/big.js", "big.map"))).toMatchObject(inCart);
  });

  test("a map that the site does not serve is read from --source-maps", async () => {
    site.routes["/static/local.js"] = script;
    writeFileSync(join(folder, "local.js.map"), map);
    expect(await diagnose("/static/local.js")).toMatchObject(inCart);
    site.routes["/static/local.js"] = `window.release="second";${script}`;
    expect((await diagnose("/static/local.js")).unmapped).toMatch(/stale source map.*--source-maps/);
  });

  test("a map that cannot be used leaves the raw frame, and says why", async () => {
    Object.assign(site.routes, {
      "/good.map": map,
      "/html.map": page("The app's fallback page"),
      "/moved.map": { status: 302, headers: { location: `${site.third}/secret.map` } },
      "/huge.map": (_, response) => void response.writeHead(200, { "content-length": 60e6 }).write("{".repeat(2_000)),
      "/none.js": script,
    });
    const reasons = {
      "/none.js": "names no source map",
      [linked("/missing.js", "gone.map")]: "gave HTTP 404",
      [linked("/broken.js", "html.map")]: "it is HTML, not JSON",
      [linked("/stale.js", "good.map", `window.release="second";${script}`)]: "stale",
      [linked("/huge.js", "huge.map")]: "over the limit of 50 MB",
      [linked("/closed.js", `${site.other}/good.map`)]: "CORS",
      [linked("/blocked.js", `${site.third}/secret.map`)]: "out of reach",
      [linked("/moved.js", "moved.map")]: "redirects",
    };
    const scripts = Object.keys(reasons).map((src) => `<script src="${src}"></script>`);
    const { does } = await open(`<p>Shop</p>${scripts.join("")}`);
    const { findings } = await does("diagnose", { reload: true });
    for (const [src, reason] of Object.entries(reasons))
      expect.soft(findings.find(({ at }) => at?.startsWith(`${site.url}${src}:1:`))?.unmapped, src).toContain(reason);
    expect(site.hits("/secret.map")).toEqual([]);
    // Pillion's own failed requests are not the page's.
    expect(JSON.stringify((await does("diagnose")).findings)).not.toContain(".map");
  });

  test("maps are fetched only when asked for, unseen by the capture, and stay with it", async () => {
    site.routes["/quiet.map"] = map;
    const { tab, does } = await load(linked("/quiet.js", "quiet.map"));
    const { id: capture } = await does("start_capture", { reload: true });
    await until(async () => (await bridge.events({ type: "exception" })).length > 0);
    const [requests, seen] = [await bridge.requests(), site.seen.length];
    expect(thrown(await does("diagnose")).unmapped).toContain("sourceMaps");
    expect(thrown(await bridge.call("diagnose_capture", { capture })).at).toContain("/quiet.js:1:");
    expect(site.seen).toHaveLength(seen);

    expect(thrown(await does("diagnose", { sourceMaps: true }))).toMatchObject(inCart);
    const mapped = thrown(await bridge.call("diagnose_capture", { capture, sourceMaps: true }));
    expect(mapped).toMatchObject(inCart);
    expect.soft((await bridge.requests()).map(({ url }) => url)).toEqual(requests.map(({ url }) => url));
    await bridge.call("close_tab", { tab });
    expect(thrown(await bridge.call("diagnose_capture", { capture }))).toEqual(mapped);
  });

  test("logged errors and rejections keep their stacks, causes and contents", async () => {
    site.routes["/errors.js"] = `function connect() { return new TypeError("No socket", { cause: { port: 81 } }); }
function save() { console.error("Failed", new Error("Not saved", { cause: connect() })); }
function complain() { console.error("Just words"); }
save();
complain();
Promise.reject({ status: 402, detail: { plan: "free" } });
Promise.reject(new Error("Late", { cause: "a timer" }));`;
    const { findings } = await (await load("/errors.js")).does("diagnose", { reload: true });
    const saying = (text) => findings.find(({ evidence }) => evidence.includes(text));
    expect(saying("Failed Error: Not saved")).toMatchObject({
      at: expect.stringContaining("/errors.js:2:"),
      code: expect.stringContaining("2> function save()"),
      stack: expect.stringMatching(/^at save .*Caused by: TypeError: No socket\nat connect .*Caused by: {"port":81}$/s),
    });
    expect(saying("Just words").stack).toMatch(/^at complain .*:3:.*\nat .*:5:1$/);
    expect(saying("402").evidence).toBe('Uncaught (in promise) {"status":402,"detail":{"plan":"free"}}');
    expect(saying("Late").stack).toMatch(/errors\.js:7:\d+\nCaused by: a timer$/);
  });
});
