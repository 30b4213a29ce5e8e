import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import { startBridge } from "../harness/bridge.ts";
import { browserName, inBrowser, launched } from "../harness/browser.ts";
import { drive } from "../harness/driving.ts";
import { everydayBrowser } from "../harness/everyday.ts";
import { picture } from "../harness/picture.ts";
import { until } from "../harness/scratch.ts";
import { page, startSite } from "../harness/site.ts";

// The waits here are the input under test: browsers end idle connections, back off from failed ones, and stop drawing
// a hidden tab. A test that needs such a wait belongs in this file, where they all wait together.
inBrowser("over time", { concurrent: true, timeout: 240_000 }, () => {
  test("after 90 s of nothing the link works, and a hidden tab gives its own picture without coming to the front", async () => {
    const bridge = await launched();
    const hidden = await drive(bridge, await startSite(), '<body style="background: lime">');
    const front = await bridge.call("get_tab", { tab: "active" });
    await delay(90_000);
    expect((await bridge.call("list_tabs")).total).toBe(2);
    expect(bridge.serving.stdout.match(/connected/g)).toHaveLength(1);
    expect(picture(await hidden.gets("get_screenshot")).at(10, 10)).toBe("0,255,0");
    expect((await bridge.call("get_tab", { tab: "active" })).id).toBe(front.id);
  });

  test("a background tab that has fallen idle is hidden again, and draws again when it is next used", async () => {
    const [bridge, site] = [await launched(), await startSite()];
    const { does } = await drive(
      bridge,
      site,
      `<p id=shown></p><script>
        const requestFrame = requestAnimationFrame;
        const draw = (left) => (left ? requestFrame(() => draw(left - 1)) : (shown.textContent = "Drawn"));
        document.onvisibilitychange = () => document.hidden && fetch("/hidden");
      </script><button onclick="draw(60)">Draw</button>`,
    );
    await until(() => site.hits("/hidden").length, "the tab to fall idle", 60_000);
    await does("click", { name: "Draw" });
    expect(await does("wait", { text: "Drawn", timeoutMs: 15_000 })).toHaveProperty("waitedMs");
  });

  test("returns after the bridge was down for 60 s, and two profiles are both listed", async () => {
    const site = await startSite({ "/": page("Still here") });
    let bridge = await startBridge();
    const users = [];
    for (const query of ["?one", "?two"]) {
      const user = await everydayBrowser(browserName);
      await user.pair(bridge);
      await user.share(`${site.url}/${query}`);
      await user.closePopup();
      users.push(user);
    }
    const before = (await bridge.call("list_tabs")).tabs.map(({ id }) => id).sort();
    expect(before).toHaveLength(2);
    await bridge.stop();
    await delay(60_000);
    bridge = await startBridge({ home: bridge.home, port: bridge.port });
    await bridge.connected(2);
    for (const tab of before) expect((await bridge.call("get_text", { tab })).text).toBe("Still here");
  });
});
