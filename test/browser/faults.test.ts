import { beforeAll, expect, onTestFinished, test } from "vitest";
import { startBridge } from "../harness/bridge.ts";
import { captureAfterDisconnect, inBrowser, launched, pairedUser } from "../harness/browser.ts";
import { drive } from "../harness/driving.ts";
import { until } from "../harness/scratch.ts";
import { page, startSite } from "../harness/site.ts";

inBrowser("faults", () => {
  let site;
  const hang = "fetch('/mark'); new Promise(() => {})";
  const marks = (count) => until(() => site.hits("/mark").length === count, `${count} marks`);
  beforeAll(async () => {
    site = await startSite({
      "/": page(
        "<script>setInterval(async () => { console.log('tick'); fetch('/beat?' + (await fetch('/api')).status) }, 100)</script>",
      ),
      ...{ "/mark": "", "/api": "", "/beat": "" },
      "/endless.txt": (_, response) => {
        const more = () => response.write("x".repeat(65_536), (error) => error || setImmediate(more));
        response.writeHead(200, { "content-type": "text/plain" });
        more();
      },
    });
  });

  /** A shared tab that is being captured and patched, with a call under way in it. */
  async function busy() {
    const { bridge, user } = await pairedUser();
    site.seen.length = 0;
    await user.choose("level", "control");
    await user.share(site.url);
    const { tab, id } = await bridge.call("start_capture", { tab: "active" });
    await bridge.call("add_patch", { tab, match: "/api", action: "respond", status: 418 });
    await until(() => site.seen.some(({ url }) => url === "/beat?418"));
    const pending = bridge.refusal("eval", { tab, code: hang, timeoutMs: 600_000 }).catch((error) => error);
    await marks(1);
    return { bridge, user, tab, id, pending };
  }

  async function pageGoesOn(status = 200) {
    const before = site.seen.length;
    await until(
      () => site.seen.slice(before).filter(({ url }) => url === `/beat?${status}`).length >= 2,
      `the page to go on, with status ${status}`,
    );
    expect(site.hits("/mark")).toHaveLength(1);
  }

  test("the bridge is killed: the page goes on, and the capture has all that was answered", async () => {
    const { bridge, tab, id } = await busy();
    const answered = await bridge.events();
    await bridge.stop("SIGKILL");
    await pageGoesOn(418);
    const next = await startBridge({ home: bridge.home, port: bridge.port });
    await next.connected();
    expect((await next.events()).slice(0, answered.length)).toEqual(answered);
    expect((await next.call("get_capture", { capture: id })).stopReason).toBe("interrupted");
    expect([await next.evaluate(tab, "1"), site.hits("/mark").length]).toEqual([1, 1]);
  });

  test("the link is cut: the call fails and does not run again, and the loss is a gap", async () => {
    const { bridge, user, tab, pending } = await busy();
    await user.type("#port", String(bridge.port));
    await user.press("#port-form button");
    expect(await pending).toMatchObject({ code: "no_browser" });
    await bridge.connected();
    await pageGoesOn(418);
    expect(await bridge.evaluate(tab, "1")).toBe(1);
    expect(await bridge.events({ type: "gap", match: "link" })).toHaveLength(1);
  });

  test("a tab crashes: the call fails, the loss is a gap, and other tabs go on", async () => {
    const { bridge, user, tab, pending } = await busy();
    await user.popup.crash(`${site.url}/`);
    expect(await pending).toMatchObject({
      status: 409,
      code: "navigated",
      message: expect.stringContaining("crashed"),
    });
    await expect
      .poll(() => bridge.events({ type: "gap" }))
      .toMatchObject([{ reason: expect.stringContaining("the page crashed") }]);
    expect(await bridge.refusal("get_text", { tab })).toMatchObject({
      status: 409,
      code: "page_restricted",
      message: expect.stringContaining("a crashed tab"),
    });
    expect(await bridge.evaluate(await bridge.open(`${site.url}/api`), "1")).toBe(1);
    expect(site.hits("/mark")).toHaveLength(1);
  });

  test("an endless response and a tight loop of logging are cut or counted, and another tab answers meanwhile", {
    timeout: 240_000,
  }, async () => {
    const bridge = await launched();
    onTestFinished(() => bridge.stop());
    const other = await bridge.open(`${site.other}/api`);
    const { tab, reads } = await drive(bridge, site, "");
    await bridge.call("start_capture", { tab });
    await reads(
      "const reader = (await fetch('/endless.txt')).body.getReader(); for (let size = 0; size < 40e6; ) size += (await reader.read()).value.length; reader.cancel()",
      { timeoutMs: 100_000 },
    );
    expect(await bridge.call("get_body", { capture: "latest", request: "endless", maxChars: 1 })).toMatchObject({
      totalChars: 10e6,
      incomplete: "cut at 10 MB",
    });
    // The page goes on logging until the other tab has answered, so a tab that is starved meanwhile never does.
    site.routes["/enough"] = "";
    const loop = reads(
      "let n = 0; do for (let i = 0; i < 1000; i++) console.log(n++); while (!(await (await fetch('/enough')).text()) || n < 60000); n",
      { timeoutMs: 200_000 },
    );
    await until(() => site.hits("/enough").length);
    expect(await bridge.evaluate(other, "1")).toBe(1);
    site.routes["/enough"] = "yes";
    const logged = await loop;
    const { counts } = await bridge.call("stop_capture", { capture: "latest" });
    expect((await bridge.events({ type: "gap" })).reduce((sum, { lost }) => sum + lost, counts.console)).toBe(logged);
  });

  test("a page that replaces built-ins and imitates pillion's messages gains nothing, and breaks no other tab", async () => {
    const { bridge, user } = await pairedUser();
    await user.choose("level", "control");
    await user.choose("reach", "all");
    const victim = await drive(bridge, site, "<button>Fine</button>");
    const { tab, does, reads } = await drive(
      bridge,
      site,
      `<button onclick="document.title = 'clicked'">Go</button><script>
      var heard = [];
      addEventListener("pillion-patch-verdict", ({ detail }) => heard.push(typeof detail === "string" ? detail : ""));
      function imitate() {
        const details = ["null", "{", "log\\0", "mixed\\0http://a.test/\\0\\0", "sent\\0x\\0binary\\0=", "sent\\0x\\0binary\\0____", '{"id":1,"method":7,"url":"${site.url}/theirs"}', 7, { toString: null }];
        for (const name of ["console-line", "patch-ask", "patch-verdict"]) for (const detail of details) dispatchEvent(new CustomEvent("pillion-" + name, { detail }));
        document.querySelector("pillion-overlay")?.click();
        postMessage({ notice: { stop: true } }, "*");
        JSON = Promise = console = MessageChannel = null;
        Object.prototype.then = undefined;
      }</script>`,
    );
    await bridge.call("add_patch", { tab: victim.tab, match: "/theirs", action: "respond", body: "theirs alone" });
    await bridge.call("add_patch", { tab, match: "/own", action: "respond" });
    const captures = [
      await bridge.call("start_capture", { tab: victim.tab }),
      await bridge.call("start_capture", { tab }),
    ];
    await reads("imitate()");
    await does("click", { name: "Go" });
    expect(await reads("document.title + heard.join()")).toMatch(/^clicked(?!.*theirs alone)/);
    await victim.does("click", { name: "Fine" });
    expect(await victim.reads("(await fetch('/theirs')).text()")).toBe("theirs alone");
    expect((await bridge.call("list_events", { capture: captures[0].id, type: "console,websocket" })).total).toBe(0);
    expect((await bridge.call("get_capture", { capture: captures[1].id })).state).toBe("recording");
  });

  // This one is last because the next test would need a new browser.
  test("the extension is reloaded: the call fails, the page's console and fetch go on, and the loss is a gap", async () => {
    const { bridge, user, pending } = await busy();
    await user.inPopup(() => void setTimeout(() => api.runtime.reload()));
    expect(await pending).toMatchObject({ code: "no_browser" });
    await pageGoesOn();
    expect(await bridge.call("get_capture", { capture: "latest" })).toMatchObject(captureAfterDisconnect);
    expect(await bridge.events({ type: "gap", match: "link" })).toHaveLength(1);
  });
});
