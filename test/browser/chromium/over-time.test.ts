import { beforeAll, test } from "vitest";
import { startBridge } from "../../harness/bridge.ts";
import { inBrowser, launched } from "../../harness/browser.ts";
import { everydayBrowser } from "../../harness/everyday.ts";
import { page, startSite } from "../../harness/site.ts";

// Each of these waits about 30 s for a timer, so they wait together.
inBrowser("on Chromium, over time", { concurrent: true }, () => {
  let site;
  const capture = (bridge) => () => bridge.call("get_capture", { capture: "latest" });
  beforeAll(async () => {
    site = await startSite({
      "/": page("Hello<script>console.log('before', {deep: {n: 1}})</script>"),
      "/n.txt": "n",
    });
  });

  test("reading needs no debugger, and one that falls idle is released", { timeout: 90_000 }, async ({ expect }) => {
    const bridge = await launched(["--url", site.url]);
    const listeners = async () => (await bridge.call("status")).browsers[0].listeners;
    await bridge.call("get_text", { tab: "active" });
    await bridge.call("get_elements", { tab: "active", selector: "body" });
    expect(await listeners()).toBe(0);
    expect((await bridge.call("get_console", { tab: "active" })).events).toMatchObject([
      { text: 'before {"deep":{"n":1}}' },
    ]);
    expect(await bridge.evaluate("active", "navigator.webdriver")).toBe(false);
    expect(await listeners()).toBeGreaterThan(0);
    await expect.poll(listeners, { timeout: 60_000, interval: 500 }).toBe(0);
    expect(await bridge.evaluate("active", "1 + 1")).toBe(2);
  });

  test("after the service worker is ended, the link, grants, tab ids and capture come back", {
    timeout: 120_000,
  }, async ({ expect }) => {
    const bridge = await startBridge();
    const user = await everydayBrowser("chromium");
    await user.pair(bridge);
    await user.share(site.url);
    await user.choose("level", "control");
    const { tab } = await bridge.call("start_capture", { tab: "active" });
    await bridge.evaluate(tab, "await (await fetch('/n.txt?1')).text()");
    await bridge.events();
    await user.closePopup();
    await user.popup.endServiceWorker();
    await expect.poll(capture(bridge), { timeout: 60_000 }).toMatchObject({ state: "recording", counts: { gaps: 1 } });
    await bridge.evaluate(tab, "await (await fetch('/n.txt?2')).text()");
    expect((await bridge.requests()).map(({ id, url }) => id + url.at(-1))).toEqual(["r11", "r22"]);
    expect((await bridge.call("status")).browsers).toMatchObject([{ level: "control", reach: "shared" }]);
  });
});
