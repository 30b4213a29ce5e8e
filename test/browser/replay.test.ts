import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterEach, beforeAll, expect, test } from "vitest";
import { browserName, inBrowser, launched } from "../harness/browser.ts";
import { scratch, until } from "../harness/scratch.ts";
import { page, startSite } from "../harness/site.ts";

const binary = Buffer.from([0, 255, 128, 10, 200]);
const picture = Buffer.from("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7", "base64");
const client = `
  const get = (url, body) => fetch(url, body && { method: "POST", body }).then((r) => r.text(), () => "failed");
  const xhr = (url, body, responseType = "text") => new Promise((resolve) => {
    const x = Object.assign(new XMLHttpRequest(), { responseType, onloadend: () => resolve(x.status ? x.response : "failed") });
    x.open(body ? "POST" : "GET", url);
    x.send(body);
  });
  const bytes = (url) => fetch(url).then(async (r) => [...new Uint8Array(await r.arrayBuffer())]);`;

function shop() {
  let count = 0;
  return startSite({
    "/": page("<link rel=stylesheet href=/app.css><script src=/client.js></script><img src=/dot.gif>", "Shop"),
    "/client.js": client,
    "/app.css": "html { order: 7 }",
    "/dot.gif": { headers: { "content-type": "image/gif" }, body: picture },
    "/count": () => `n${++count}`,
    "/echo": (_request, _response, body) => `got ${body}`,
    "/login": { headers: { "content-type": "application/json" }, body: '{"access_token":"k3j4h5g6f7d8s9a0q1"}' },
    "/old": { status: 302, headers: { location: "/new" }, body: "" },
    "/new": "café",
    "/zipped": { headers: { "content-encoding": "gzip" }, body: gzipSync("café and café") },
    "/blob": { headers: { "content-type": "application/octet-stream" }, body: binary },
  });
}

inBrowser("replay, and patches that go by bodies", () => {
  let bridge;
  let site;
  let tab;
  beforeAll(async () => {
    site = await shop();
    bridge = await launched(["--block-site", "third.localhost"]);
    tab = await bridge.open(site.url);
  });
  afterEach(() => bridge.call("clear_patches"));
  const patch = (rule) => bridge.call("add_patch", { tab, ...rule });
  const listed = async () => (await bridge.call("list_patches")).patches;
  const inTurn = (which, ...calls) => bridge.evaluate(which, `[${calls.map((call) => `await ${call}`)}]`);

  test("a capture answers in order, by method, URL and body, with its server down", async () => {
    const own = await shop();
    const tab = await bridge.open(own.url);
    const { id } = await bridge.call("start_capture", { tab, reload: true, bodies: "all" });
    const [count, a, b] = ['get("/count")', 'get("/echo", "a")', 'xhr("/echo", "b")'];
    const rest = ['get("/old")', 'get("/zipped")', 'bytes("/blob")', `get("/login", '{"password":"plum-tree-41x"}')`];
    await inTurn(tab, count, count, a, b, ...rest);
    await until(async () => (await bridge.requests()).every((row) => !row.pending));
    await bridge.call("stop_capture", { capture: id });
    own.close();
    expect((await bridge.cli("replay", id, "--tab", tab)).stdout).toMatch(/replay c.*1 with a redacted body/s);
    expect(await inTurn(tab, b, a, count, count, count, 'get("/echo", "c")', ...rest)).toEqual([
      ...["got b", "got a", "n1", "n2", "n2", "failed", "café", "café and café"],
      [...binary],
      '{"access_token":"[redacted]"}',
    ]);
    expect(await listed()).toMatchObject([
      { hits: 10, missed: 1, replay: { misses: [{ method: "POST", why: expect.stringContaining("another body") }] } },
    ]);
    if (browserName === "firefox") {
      expect((await bridge.refusal("navigate", { tab, go: "reload" })).hint).toContain("a replay");
      await until(async () => (await listed())[0].replay.misses.some(({ url }) => url === `${own.url}/`));
      expect((await listed())[0].limits.join()).toContain("the page's own among them");
      return;
    }
    // From the browser's error page, as when the server was down before the replay began.
    await bridge.call("clear_patches");
    await bridge.refusal("navigate", { tab, go: "reload" });
    await bridge.call("replay", { capture: id, tab });
    for (const _ of [1, 2]) {
      await bridge.call("navigate", { tab, url: own.url });
      const look = [
        "document.title",
        "getComputedStyle(document.documentElement).order",
        "document.images[0].naturalWidth",
      ];
      expect(await inTurn(tab, ...look, count, count)).toEqual(["Shop", "7", 1, "n1", "n2"]);
    }
  });

  test("a miss reaches the server only when asked, and a blocked site is never answered", async () => {
    const entry = (url) => ({
      startedDateTime: "2025-01-01T00:00:00Z",
      request: { method: "GET", url },
      response: {
        status: 200,
        headers: [{ name: "access-control-allow-origin", value: "*" }],
        content: { text: "saved" },
      },
    });
    const urls = [site.url, site.other, site.third].map((origin) => `${origin}/saved`);
    const { id } = await bridge.call("import_capture", { file: JSON.stringify({ log: { entries: urls.map(entry) } }) });
    const calls = [...urls, "/new"].map((url) => `get("${url}")`);
    site.seen.length = 0;
    await bridge.call("replay", { capture: id, tab });
    expect([await inTurn(tab, ...calls), site.seen]).toEqual([["saved", "saved", "failed", "failed"], []]);
    expect(JSON.stringify(await listed())).not.toContain("third");
    await bridge.call("replay", { capture: id, tab, passMisses: true });
    expect(await inTurn(tab, calls[0], calls[3])).toEqual(["saved", "café"]);
    expect((await listed())[1]).toMatchObject({ hits: 1, missed: 1 });
  });

  test("contains and operation choose among the requests to one URL", async () => {
    await patch({ match: "/echo", action: "drop", contains: "thé vert" });
    await patch({ match: "/echo", action: "respond", operation: "Cart", body: "made" });
    const [cart, user] = ["Cart", "User"].map((name) => JSON.stringify({ query: `query ${name} { id }` }));
    site.seen.length = 0;
    const calls = [
      ...[`get("/echo", '${cart}')`, `xhr("/echo", '${cart}')`, `get("/echo", '${user}')`],
      ...['xhr("/echo", "un thé vert")', 'get("/echo", new URLSearchParams({ q: "thé vert" }))'],
    ];
    expect(await inTurn(tab, ...calls)).toEqual(["made", "made", `got ${user}`, "failed", "failed"]);
    expect((await listed()).map(({ hits, missed }) => [hits, missed])).toEqual([
      [2, undefined],
      [2, undefined],
    ]);
    const hidden = ['new Blob(["thé vert"])', '"x".repeat(20_000_000) + "thé vert"'].map(
      (body) => `get("/echo", ${body})`,
    );
    expect(await inTurn(tab, ...hidden)).toEqual(["failed", "failed"]);
    expect(site.seen.map(({ body }) => body)).toEqual([user]);
  });

  test("find replaces every occurrence, and a response without one is missed", async () => {
    await patch({ match: "/zipped", action: "edit", find: "café", replace: "$& thé" });
    await patch({ match: "/new", action: "edit", find: "absent", replace: "" });
    expect(await inTurn(tab, 'get("/zipped")', 'get("/new")')).toEqual(["$& thé and $& thé", "café"]);
    expect(await listed()).toMatchObject([{ hits: 1 }, { hits: 0, missed: 1 }]);
  });

  test("--body-file serves a binary file as it is", async () => {
    const path = join(scratch(), "file.wasm");
    writeFileSync(path, binary);
    for (const [match, action] of [
      ["/made", "respond"],
      ["/new", "edit"],
    ])
      await bridge.cli("patch", "add", match, "--tab", tab, "--action", action, "--body-file", path);
    const byXhr = 'xhr("/made", undefined, "arraybuffer").then((buffer) => [...new Uint8Array(buffer)])';
    expect(await inTurn(tab, 'bytes("/made")', byXhr, 'bytes("/new")')).toEqual(Array(3).fill([...binary]));
  });

  test("a pattern matches escapes in either case, and a host that is not in ASCII", async () => {
    for (const match of ["/café", "/th%c3%a9", "bücher.localhost"])
      await patch({ match, action: "respond", body: "made" });
    const urls = ["/caf%c3%a9", "/thé", `http://bücher.localhost:${site.port}/`];
    expect(await inTurn(tab, ...urls.map((url) => `get("${url}")`))).toEqual(["made", "made", "made"]);
  });
});
