import { expect, test } from "vitest";
import { findBrowser } from "../../api/launch/find-browser.ts";
import { kinds } from "../../api/launch/kinds.ts";
import { cli } from "../harness/bridge.ts";
import { falseFirefox, launchedOn } from "../harness/offline.ts";
import { scratch } from "../harness/scratch.ts";
import { page, startSite } from "../harness/site.ts";

// Both tests spend most of their time waiting, so they wait together.
test.concurrent.skipIf(!findBrowser(kinds.chromium))(
  "a real browser gives a 20 MB result, a 15 s call and a capture",
  async () => {
    const site = await startSite({ "/": page("<script>console.log('hello')</script>") });
    const bridge = await launchedOn("chromium", ["--url", site.url]);
    const slow = bridge.evaluate("active", "await new Promise((done) => setTimeout(done, 15000)); 'slow'");
    expect(await bridge.evaluate("active", "'é'.repeat(2e7)", { maxChars: 3e7 })).toHaveLength(2e7);
    expect(await slow).toBe("slow");
    await bridge.call("start_capture", { tab: "active", reload: true });
    expect((await bridge.cli("log", "--type", "console")).stdout).toContain("hello");
    expect((await bridge.cli("stop")).code).toBe(0);
    expect((await bridge.serving.ended).code).toBe(0);
  },
);

test.concurrent("--launch gives up on a browser that never connects, and gives the manual steps", async () => {
  const flags = ["--port", "0", "--launch", "--headless", "--browser-path", falseFirefox("exec sleep 100")];
  expect(await cli(scratch(), ["serve", ...flags])).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/did not connect within 40 s.*Load Temporary Add-on/s),
  });
});
