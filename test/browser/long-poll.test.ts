import { expect, test } from "vitest";
import { randomSecret } from "../../api/contract/link/proof.ts";
import { startBridge } from "../harness/bridge.ts";
import { browserName, inBrowser } from "../harness/browser.ts";
import { everydayBrowser } from "../harness/everyday.ts";
import { withoutWebSockets } from "../harness/extensions.ts";
import { until } from "../harness/scratch.ts";
import { page, startSite } from "../harness/site.ts";

inBrowser("when no WebSocket will open", () => {
  test("long-polling pairs, carries calls and captures, and tells when the browser goes", async () => {
    const site = await startSite({ "/": page("<script>console.log('polled')</script>"), "/mark": "" });
    const bridge = await startBridge();
    const user = await everydayBrowser(browserName, { extension: withoutWebSockets(browserName) });
    await user.offerToken(randomSecret(), bridge.port);
    await user.sees("refused that token");
    await user.pair(bridge);
    await user.share(site.url);
    expect((await bridge.call("status")).browsers).toMatchObject([{ transport: "long-poll" }]);
    expect(await bridge.refusal("eval", { tab: "active", code: "1" })).toMatchObject({ code: "read_only" });
    await user.choose("level", "control");
    const turns = Array.from({ length: 50 }, (_, turn) => turn);
    expect(await Promise.all(turns.map((turn) => bridge.evaluate("active", `${turn}`)))).toEqual(turns);
    expect(await bridge.evaluate("active", "'😀'.repeat(1e6)", { maxChars: 3e6 })).toBe("😀".repeat(1e6));
    await bridge.call("start_capture", { tab: "active", reload: true });
    expect(await bridge.events({ type: "console" })).toMatchObject([{ text: "polled" }]);

    await user.press("#switch");
    await expect
      .poll(() => bridge.call("get_capture", { capture: "latest" }))
      .toMatchObject({ stopReason: "switched_off" });
    await user.press("#switch");
    await bridge.connected();
    const pending = bridge.refusal("eval", { tab: "active", code: "fetch('/mark'); new Promise(() => {})" });
    await until(() => site.hits("/mark").length);
    user.process.child.kill("SIGKILL");
    expect(await pending).toMatchObject({ code: "no_browser" });
  });
});
