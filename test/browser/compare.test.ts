import { execFileSync } from "node:child_process";
import { randomBytes, randomUUID } from "node:crypto";
import { readdirSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { requestFor, startBridge } from "../harness/bridge.ts";
import { browserName, inBrowser, launched } from "../harness/browser.ts";
import { blocker, writeExtension } from "../harness/extensions.ts";
import { brokenTab } from "../harness/fake-tab.ts";
import { offlineBrowser } from "../harness/offline.ts";
import { scratch } from "../harness/scratch.ts";
import { page, startSite } from "../harness/site.ts";

const firefoxBlocker = () =>
  writeExtension(
    {
      manifest_version: 2,
      browser_specific_settings: { gecko: { id: "blocker@test" } },
      permissions: ["webRequest", "webRequestBlocking", "<all_urls>"],
      background: { scripts: ["block.js"] },
    },
    {
      "block.js": `browser.webRequest.onBeforeRequest.addListener(() => ({ cancel: true }), { urls: ["*://*/__utm.*"] }, ["blocking"])`,
    },
  );

inBrowser("comparing loads", () => {
  let bridge;
  let site;
  let price = 12;
  const temporary = scratch();
  const timeoutMs = 80_000;
  const isClean = ({ headers }) => !headers.cookie;
  const signsIn = (html) => ({ headers: { "set-cookie": "sid=k3Jx9Qw7Zp2Lm8Vt; Path=/" }, body: page(html) });
  const against = (tab) => bridge.call("diagnose", { tab, against: "clean", timeoutMs });
  const commandLines = () => execFileSync("ps", ["-eww", "-o", "args"], { encoding: "utf8" });
  /** The folders in `temporary` that are there, or that a running browser names. */
  const profiles = () => {
    const named = commandLines().match(new RegExp(`(?<=${temporary}/)pillion-\\w+`, "g")) ?? [];
    return [...new Set([...readdirSync(temporary).filter((name) => /^pillion-|^org\.chromium/.test(name)), ...named])];
  };

  beforeAll(async () => {
    site = await startSite({
      "/start": signsIn("<p>Hello"),
      "/shop"() {
        const path = `/app.${randomBytes(8).toString("hex")}.js`;
        site.routes[path] = "fetch('/cart.json?_=' + Date.now()).then((answer) => answer.json())";
        return page(`<p>Shop</p><script src="${path}"></script>`);
      },
      "/cart.json": () => JSON.stringify({ id: randomUUID(), at: new Date(), items: [{ name: "Mug", price }] }),
      "/__utm.js": "",
    });
    const extension = browserName === "firefox" ? firefoxBlocker() : blocker();
    const args = ["--add-extension", extension, "--block-site", "third.localhost", "--url", `${site.url}/start`];
    bridge = await launched(args, { env: { TMPDIR: temporary } });
  });

  test("two healthy loads do not differ, nor does a load from its HAR, and a changed price does", async () => {
    const tab = await bridge.open(`${site.url}/shop`);
    const load = async () => (await bridge.call("diagnose", { tab, reload: true })).capture;
    const [first, second] = [await load(), await load()];
    expect(await bridge.call("compare", { capture: second, with: first })).toMatchObject({
      differences: [],
      complete: true,
    });
    const har = await bridge.send(requestFor("get_har", { capture: first }));
    const imported = await bridge.call("import_capture", { file: har.text });
    expect((await bridge.call("compare", { capture: second, with: imported.id })).differences).toEqual([]);
    price = 120;
    await load();
    for (const working of [first, imported.id])
      expect((await bridge.cli("compare", working)).stdout).toMatch(/^json r\d+ \S+ items\[0\]\.price: 12 → 120\n\[/);
  });

  test("a clean browser tells the blocker's fault from the site's, unseen, and within the user's grants", async () => {
    // Only the user's browser knows that this is a secret: it is the value of a cookie.
    const secret = "k3Jx9Qw7Zp2Lm8Vt";
    let during;
    site.routes["/both"] = async (request) => {
      if (isClean(request)) during = [await bridge.call("status"), await bridge.call("list_tabs"), commandLines()];
      return page(`<p>Text</p><script src="/__utm.js"></script><script src="/gone.js"></script>
        <script>new Image().src = "${site.third}/pixel.png"; console.log(location.href)</script>`);
    };
    const tab = await bridge.open(`${site.url}/both?s=${secret}`);
    const [before, { total }] = [profiles(), await bridge.call("list_tabs")];
    const reader = await bridge.as("reader", "read");
    expect((await reader.refusal("diagnose", { tab, against: "clean" })).code).toBe("insufficient_scope");

    const answer = await against(tab);
    expect(answer.clean, JSON.stringify(answer)).toMatchObject({
      fault: "both",
      browser: expect.stringMatching(new RegExp(browserName, "i")),
      explanation: expect.stringMatching(/too: http_error\. Only this browser has: blocked_by_extension\./),
      comparison: { differences: [{ kind: "failed", url: `${site.url}/__utm.js`, before: "200" }] },
    });
    expect(site.hits("/both").filter(isClean)).toMatchObject([{ url: `/both?s=${secret}` }]);
    expect(site.hits("/pixel.png")).toEqual([]);
    expect(during).toMatchObject([{ browsers: [{}] }, { total }, expect.not.stringContaining(secret)]);
    const events = await bridge.events({ capture: answer.clean.capture });
    expect(events.find(({ type }) => type === "console").text).toBe(`${site.url}/both?s=[redacted]`);
    expect(JSON.stringify([answer, events, await bridge.call("list_captures")])).not.toContain(secret);
    expect((await bridge.call("get_capture", { capture: "latest" })).id).toBe(answer.capture);
    expect(profiles()).toEqual(before);
  });

  test("a clean browser shows nothing of a site that the tab is not shared on", async () => {
    site.routes["/moves"] = page(`<p>Moving</p><script>onload = () => (location = "${site.other}/private")</script>`);
    site.routes["/private"] = page("<script>console.error('Payroll')</script>", "Payroll");
    const other = await startBridge({ args: ["--browser-path", offlineBrowser(browserName)] });
    const { tab } = await brokenTab(other, `${site.url}/moves`);
    const { clean } = await other.call("diagnose", { tab, against: "clean", timeoutMs });
    expect(clean, JSON.stringify(clean)).toMatchObject({ fault: "unknown", reason: "other_page" });
    const har = await other.send(requestFor("get_har", { capture: clean.capture }));
    const shown = JSON.stringify([clean, await other.events({ capture: clean.capture }), har.text]);
    expect(shown).toContain("Moving");
    expect(shown).not.toContain("Payroll");
  });

  test("a sign-in page gives no verdict", async () => {
    site.routes["/account"] = (request) =>
      page(isClean(request) ? "<input type=password>" : "<p>Account</p><script>missing()</script>");
    const tab = await bridge.open(`${site.url}/account`);
    const { stdout } = await bridge.cli(
      "diagnose",
      "--tab",
      tab,
      "--against",
      "clean",
      "--timeout-ms",
      String(timeoutMs),
    );
    expect(stdout).toMatch(/^exception .*stays unknown\. The clean browser only met a sign-in page/s);
  });
});
