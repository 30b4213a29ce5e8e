import { beforeAll, beforeEach, expect, test } from "vitest";
import { browserName, inBrowser, pairedUser, sharedBrowser } from "../harness/browser.ts";
import { driveTab } from "../harness/driving.ts";
import { picture } from "../harness/picture.ts";
import { page, startSite } from "../harness/site.ts";

const isChromium = browserName === "chromium";
const names = (items) => items.map(({ name }) => name);
const settings = (items) => items.map(({ setting }) => setting);

inBrowser("a tab's storage and surroundings", () => {
  const seeing = `<script>
    see = () => ({ language: navigator.language, number: (1234.5).toLocaleString(), online: navigator.onLine,
      zone: Intl.DateTimeFormat().resolvedOptions().timeZone, width: innerWidth, touch: navigator.maxTouchPoints,
      dark: matchMedia("(prefers-color-scheme: dark)").matches, agent: navigator.userAgent,
      hooked: !/getCurrentPosition/.test(navigator.geolocation.getCurrentPosition) });
    atStart = see();
    where = () => new Promise((done) => navigator.geolocation.getCurrentPosition(({ coords }) => done(coords.latitude)));
    ping = () => fetch("/ping", { cache: "no-store" }).then(() => "answered", () => "failed");
  </script>`;
  const { bridge, site, open } = sharedBrowser({
    routes: {
      "/ping": "pong",
      "/see": page(seeing),
      "/worker.js": "",
      "/sandboxed": { headers: { "content-security-policy": "sandbox allow-scripts" }, body: page("") },
      "/in": {
        headers: { "set-cookie": ["sid=k9Xq27LmZ4vTb81Rw; HttpOnly; Path=/", "deep=1; Path=/a/b"] },
        body: page("<script>localStorage.draft = 'dear diary'; sessionStorage.setItem('length', '2')</script>"),
      },
    },
  });
  const at = async (host, path) => driveTab(bridge, await bridge.open(`http://${host}.localhost:${site.port}${path}`));
  const sentCookies = async ({ reads }) => {
    await reads("fetch('/ping', { cache: 'no-store' }).then(() => 1)");
    return site.hits("/ping").at(-1).headers.cookie;
  };

  test("only the tab's own site is listed, and values need secrets", async () => {
    await (await at("sub.list", "/in")).does("set_storage", { kind: "cookie", name: "theirs", value: "1" });
    const { does, reads, tab, refuses } = await at("list", "/in");
    await reads(`new Promise((done) => Object.assign(indexedDB.open("shop", 3), {
      onupgradeneeded() { this.result.createObjectStore("orders") }, onsuccess: () => done(1) }))`);
    const held = await does("get_storage");
    expect(held).toMatchObject({
      cookies: [
        { name: "deep", path: "/a/b" },
        { name: "sid", value: "[redacted]", httpOnly: true },
      ],
      local: [{ name: "draft", value: "[redacted]" }],
      session: [{ name: "length" }],
      databases: [{ name: "shop", version: 3, stores: ["orders"] }],
    });
    expect(held.unread).toEqual([expect.stringContaining("Other hosts of this site have cookies")]);
    expect(await does("get_storage", { secrets: true, maxChars: 4, limit: 1 })).toMatchObject({
      local: [{ value: "dear", totalChars: 10 }],
      more: { cookies: 1 },
    });
    expect((await bridge.cli("storage", "--tab", tab, "--secrets")).stdout).toContain("sid=k9Xq27LmZ4vTb81Rw HttpOnly");

    await reads("localStorage['for k9Xq27LmZ4vTb81Rw'] = 1");
    for (const match of ["k9Xq", "dear"])
      expect(await does("get_storage", { match })).toMatchObject({ cookies: [], local: [] });
    const reader = await bridge.as("Reader", "read");
    expect(names((await reader.call("get_storage", { tab, match: "SI" })).cookies)).toEqual(["sid"]);
    expect((await reader.refusal("get_storage", { tab, secrets: true })).code).toBe("insufficient_scope");
    await does("navigate", { url: `${site.url}/sandboxed` });
    expect((await refuses("get_storage")).code).toBe("page_restricted");
  });

  test("a cookie that is set reaches the server, and one that is dropped says why", async () => {
    const shop = await at("www.jar", "/in");
    const cookie = (input) => shop.does("set_storage", { kind: "cookie", ...input });
    expect((await cookie({ name: "sid", value: "new" })).cookies[1]).toMatchObject({ name: "sid", httpOnly: true });
    await cookie({ name: "wide", value: "w", domain: "jar.localhost", maxAge: 60, sameSite: "strict" });
    const { cookies } = await cookie({ name: "chip", value: "c", partitioned: true, secure: true, sameSite: "none" });
    expect(cookies).toMatchObject([{ partitioned: true }, {}, {}, { domain: ".jar.localhost", sameSite: "strict" }]);
    expect((await sentCookies(shop)).split("; ").sort()).toEqual(["chip=c", "sid=new", "wide=w"]);

    for (const [input, words] of [
      [{ sameSite: "none" }, "needs `secure`"],
      [{ value: "x".repeat(5000) }, "4096 bytes"],
      [{ value: "a;b" }, "semicolon"],
      [{ name: "__Host-a", secure: true, path: "/a" }, "the path /"],
      [{ domain: "other.localhost" }, "cannot have a cookie of that domain"],
      [{ domain: "localhost" }, "cannot have a cookie of that domain"],
      [{ value: undefined, remove: true }, "no such item"],
    ])
      expect(
        (await shop.refuses("set_storage", { kind: "cookie", name: "a", value: "1", ...input })).message,
      ).toContain(words);

    await cookie({ name: "deep", value: "2", path: "/" });
    expect((await cookie({ name: "deep", path: "/a/b", remove: true })).removedCount).toBe(1);
    expect(await sentCookies(shop)).toContain("deep=2");
    expect((await shop.does("get_storage")).unread).toBeUndefined();
    expect(await cookie({ remove: true, all: true })).toMatchObject({ removedCount: 4, cookies: [] });
    expect(await sentCookies(shop)).toBeUndefined();
  });

  test("storage, caches and service workers are set and removed", async () => {
    const { does, reads, refuses, tab } = await at("shelf", "/in");
    expect((await bridge.cli("storage", "set", "local", "k", "é", "--tab", tab)).stdout).toContain("local k");
    await does("set_storage", { kind: "session", name: "length", remove: true });
    expect(await reads("[localStorage.k, sessionStorage.length]")).toEqual(["é", 0]);
    const tooMuch = await refuses("set_storage", { kind: "local", name: "big", value: "x".repeat(6e6) });
    expect(tooMuch).toMatchObject({ code: "value_rejected", message: expect.stringMatching(/quota/i) });

    await does("set_storage", { kind: "cache", name: "v1", url: "/a", value: "stale" });
    expect(await reads("caches.match('/a').then((found) => found.text())")).toBe("stale");
    expect(await does("set_storage", { kind: "service_worker", name: "/", value: "/worker.js" })).toMatchObject({
      caches: [{ name: "v1", entries: 1 }],
      serviceWorkers: [{ script: expect.stringContaining("/worker.js") }],
    });
    await does("set_storage", { kind: "cache", name: "v1", url: "/a", remove: true });
    await does("set_storage", { kind: "cache", name: "v1", remove: true });
    await does("set_storage", { kind: "service_worker", name: "/", remove: true });
    expect(await reads("Promise.all([caches.keys(), navigator.serviceWorker.getRegistrations()])")).toEqual([[], []]);
  });

  test("emulation is there as a page starts, stays in its tab, and leaves no trace", async () => {
    const [own, other] = [await at("world", "/see"), await at("world", "/see")];
    const real = await other.reads("see()");
    const asked = { device: "iphone", colorScheme: "dark", locale: "de-de", timezone: "asia/tokyo" };
    const { applied, unsupported } = await own.does("emulate", { ...asked, latitude: 35.5, longitude: 139 });
    expect([settings(applied), settings(unsupported)]).toEqual(
      isChromium
        ? [["device", "colorScheme", "locale", "timezone", "position"], []]
        : [
            ["locale", "position"],
            ["device", "colorScheme", "timezone"],
          ],
    );
    const emulated = { language: "de-DE", number: "1.234,5", hooked: true };
    if (isChromium) Object.assign(emulated, { zone: "Asia/Tokyo", dark: true, touch: 5 });
    for (const host of ["world", "elsewhere"]) {
      await own.does("navigate", { url: `http://${host}.localhost:${site.port}/see?again` });
      expect(await own.reads("atStart")).toMatchObject(emulated);
      expect(site.hits("/see").at(-1).headers["accept-language"]).toMatch(/^de-DE/);
      expect(await own.reads("where()")).toBe(35.5);
      await other.does("navigate", { go: "reload" });
      expect([await other.reads("atStart"), await other.reads("see()")]).toEqual([real, real]);
    }
    for (const reload of [false, true])
      expect((await own.does("diagnose", { reload })).coverage).toMatch(/The tab is emulated \(.*locale de-DE/);
    expect(await own.reads("atStart")).toMatchObject(emulated);

    expect((await bridge.cli("emulate", "reset", "--tab", own.tab)).stdout).toContain("Nothing is emulated.");
    await expect.poll(() => own.reads("see()")).toEqual(real);
    await own.does("navigate", { go: "back" });
    await expect.poll(() => own.reads("see()")).toEqual(real);
    await own.does("navigate", { go: "reload" });
    expect(await own.reads("atStart")).toEqual(real);
    expect(site.hits("/see").at(-1).headers["accept-language"]).not.toMatch(/de/);
  });

  test("a tab is slow or offline by itself, until its token ends", async () => {
    const [own, other] = [await open(seeing), await open(seeing)];
    const ada = await bridge.as("Ada");
    await ada.call("emulate", { tab: own.tab, network: "slow" });
    expect(await own.reads("const from = Date.now(); await ping(); Date.now() - from")).toBeGreaterThan(550);
    await own.reads("void addEventListener('offline', () => (heard = true))");
    const { applied } = await ada.call("emulate", { tab: own.tab, network: "offline" });
    expect(applied).toMatchObject([{ value: "offline", checked: true }]);
    expect([await own.reads("ping()"), await own.reads("heard"), await other.reads("ping()")]).toEqual([
      "failed",
      true,
      "answered",
    ]);
    const { findings, coverage } = await own.does("diagnose", { reload: true });
    expect([findings[0].cause, coverage]).toEqual(["connection", expect.stringContaining("network offline")]);
    expect((await own.refuses("navigate", { url: `${site.url}/see` })).hint).toContain("emulated as offline");
    await bridge.call("revoke_token", { id: ada.id });
    await expect.poll(async () => (await own.does("emulate")).applied).toEqual([]);
    await own.does("navigate", { url: `${site.url}/see` });
    expect(await own.reads("ping()")).toBe("answered");
  });

  test.runIf(isChromium)("a time zone gives way to a tab that shares the process", async () => {
    const own = await at("opener", "/see");
    const real = await own.reads("see().zone");
    await own.does("emulate", { timezone: "Asia/Tokyo", cpuSlowdown: 2 });
    await own.reads("void (document.body.innerHTML = `<button onclick=\"other = window.open('/see')\">Open</button>`)");
    await own.does("click", { selector: "button" });
    await expect.poll(() => own.reads("other.atStart?.zone")).toBe(real);
    const { applied, unsupported, interrupted } = await own.does("emulate");
    expect([applied, settings(unsupported)]).toEqual([[], ["cpuSlowdown", "timezone"]]);
    expect(interrupted).toContain("another tab");
  });

  const fitted = `<meta name=viewport content="width=device-width,initial-scale=1">`;
  test.runIf(isChromium).for([
    ["fits", fitted, 300],
    ["has no viewport tag", "", 900],
    ["overflows", `${fitted}<style>body { width: 1100px }</style>`, 900],
  ])("pictures and clicks are right on a phone, in a page that %s", async ([, head, left]) => {
    const box = (top) => `position:absolute;left:${left}px;top:${top}px;width:40px;height:40px;border:0;background:red`;
    const { does, reads, gets } = await open(`${head}<body style="margin:0;height:4000px">
      <button id=near style="${box(100)}" onclick="hits.push(id)"></button>
      <button id=far style="${box(3000)}" onclick="hits.push(id)"></button><script>hits = []</script>`);
    await does("emulate", { device: "iphone" });
    const view = picture(await gets("get_screenshot"));
    expect
      .soft([view.width, view.at(left + 20, 120), view.at(left - 5, 120)])
      .toEqual([await reads("innerWidth"), "255,0,0", "255,255,255"]);
    expect.soft(picture(await gets("get_screenshot", { fullPage: true })).at(left + 20, 3020)).toBe("255,0,0");
    for (const id of ["near", "far"]) await does("click", { selector: `#${id}` });
    expect.soft(await reads("hits")).toEqual(["near", "far"]);
    const button = picture(await gets("get_screenshot", { selector: "#far" }));
    expect.soft([button.width, button.at(3, 3), button.at(36, 36)]).toEqual([40, "255,0,0", "255,0,0"]);
    expect(await reads("[screen.width, devicePixelRatio]")).toEqual([393, 3]);
  });
});

inBrowser("emulation and the user", () => {
  let [bridge, site, user, id, tab] = [];
  beforeAll(async () => {
    site = await startSite({ "/": page("<script>fetch('/language/' + navigator.language)</script>", "Shop") });
  });
  beforeEach(async () => {
    ({ bridge, user } = await pairedUser());
    id = await user.share(site.url, "control");
    [{ id: tab }] = (await bridge.call("list_tabs")).tabs;
  });

  /** The language that the page now has, asked behind pillion's back. */
  const language = () =>
    user.inPopup(async (tabId) => {
      const [{ result }] = await api.scripting.executeScript({
        target: { tabId },
        world: "MAIN",
        func: () => navigator.language,
      });
      return result;
    }, id);

  test.for([
    ["its button", () => user.press("#emulations button")],
    ["a lower level", () => user.choose("level", "read")],
    ["the switch", () => user.press("#switch")],
    ["a bridge that stops", () => bridge.stop()],
  ])("the popup shows it, and it ends with %s", async ([, end]) => {
    const real = await language();
    await bridge.call("emulate", { tab, locale: "fr-FR" });
    await user.sees("locale fr-FR", "#emulations");
    expect(await language()).toBe("fr-FR");
    await end();
    await expect.poll(language).toBe(real);
    await expect.poll(() => user.text("#emulations")).toBe("");
  });

  test("it rests while the tab is on a site that was not shared", async () => {
    const real = await language();
    await bridge.call("emulate", { tab, locale: "fr-FR" });
    await user.go(id, site.other);
    await expect.poll(language).toBe(real);
    if (isChromium) await user.go(id, "chrome://version/");
    await user.go(id, site.url);
    await expect.poll(language).toBe("fr-FR");
    const { applied, interrupted } = await bridge.call("emulate", { tab });
    expect(settings(applied)).toEqual(["locale"]);
    expect(interrupted).toEqual(isChromium ? expect.stringContaining("detached the debugger") : undefined);
  });

  test.runIf(!isChromium)("a container has cookies of its own, and Firefox has no zoom for one tab", async () => {
    await user.choose("level", "control");
    await user.choose("reach", "all");
    await user.visit(`${site.url}/?contained`, { cookieStoreId: "firefox-container-1" });
    const contained = (await bridge.call("list_tabs")).tabs.find(({ url }) => url.endsWith("contained")).id;
    await bridge.call("set_storage", { tab, kind: "cookie", name: "outside", value: "1" });
    const { cookies } = await bridge.call("set_storage", {
      tab: contained,
      kind: "cookie",
      name: "inside",
      value: "1",
    });
    expect([names(cookies), await bridge.evaluate(contained, "document.cookie")]).toEqual([["inside"], "inside=1"]);
    expect(names((await bridge.call("get_storage", { tab })).cookies)).toEqual(["outside"]);

    // If this stops failing, a size could be emulated by zooming.
    const zoom = (tabId) => api.tabs.setZoomSettings(tabId, { scope: "per-tab" }).catch(({ message }) => message);
    expect(await user.inPopup(zoom, id)).toMatch(/unsupported/i);
  });
});
