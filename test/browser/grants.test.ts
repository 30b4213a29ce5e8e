import { beforeAll, beforeEach, expect, test } from "vitest";
import { operations } from "../../api/contract/operations.ts";
import { browserName, captureAfterDisconnect, inBrowser, pairedUser } from "../harness/browser.ts";
import { raisingInputs } from "../harness/needs-control.ts";
import { until } from "../harness/scratch.ts";
import { page, startSite } from "../harness/site.ts";

inBrowser("grants", () => {
  let bridge;
  let site;
  let user;
  let tab;
  let nativeTab;
  const grants = async () => (await bridge.call("status")).browsers[0];
  const idOf = async (url) => (await bridge.call("list_tabs")).tabs.find((each) => each.url === url).id;
  beforeAll(async () => {
    site = await startSite({
      "/": page("Shared", "<b>Shop</b>"),
      "/private": page("Private"),
      "/mark": "",
      "/alert": page("Alert"),
    });
  });
  beforeEach(async () => {
    ({ bridge, user } = await pairedUser());
    site.seen.length = 0;
    nativeTab = await user.share(site.url);
    tab = await idOf(`${site.url}/`);
  });

  test("level read refuses every control operation, and the popup says why", async () => {
    expect(await grants()).toMatchObject({ level: "read", reach: "shared" });
    await bridge.call("import_capture", operations.import_capture.example);
    for (const [name, { group, access, example, input }] of Object.entries(operations)) {
      // At this level no page has the wallet, so it has no request to answer.
      if (group === "Wallet") continue;
      const variants = access === "control" ? [{}] : raisingInputs(operations[name]);
      for (const variant of variants) {
        const { status, code } = await bridge.refusal(name, {
          ...example,
          ...variant,
          ...("tab" in input.shape && { tab }),
        });
        expect([name, status, code]).toEqual([name, 403, "read_only"]);
      }
    }
    await user.sees("It needs Control, and the agent had only Read.", "#refusals");
    await bridge.call("delete_capture", { capture: "latest" });
    expect((await bridge.call("list_captures")).total).toBe(0);
  });

  test("a page's title stays text in the popup", async () => {
    expect(await user.text("#front-title")).toBe("<b>Shop</b>");
  });

  test("a tab that was not shared is only counted, even in front and on the same site", async () => {
    const other = await user.visit(`${site.url}/private`);
    const { tabs, hidden } = await bridge.call("list_tabs");
    expect([tabs.map(({ id }) => id), hidden > 0]).toEqual([[tab], true]);
    for (const name of ["active", tab.slice(0, 6) + other.toString(36)]) {
      expect(await bridge.refusal("get_text", { tab: name })).toMatchObject({ status: 403, code: "tab_not_shared" });
    }
  });

  test("a shared tab is out of reach on another site, until that site is allowed", async () => {
    await user.go(nativeTab, site.other);
    expect(await bridge.refusal("get_text", { tab })).toMatchObject({ code: "site_not_allowed" });
    await user.addSite("allow", site.other);
    expect((await bridge.call("get_text", { tab })).text).toBe("Shared");
    await user.addSite("block", "Other.localhost");
    expect(await bridge.refusal("get_text", { tab })).toMatchObject({ code: "site_not_allowed" });
    await user.press("#blocked button");
    await user.press("#allowed button");
    await user.sees("0", "#allowed-count");
    await user.go(nativeTab, site.url);
    expect((await bridge.call("get_text", { tab })).text).toBe("Shared");
  });

  test("control opens only sites that were shared or allowed", async () => {
    await user.choose("level", "control");
    expect(await bridge.refusal("open_tab", { url: site.third })).toMatchObject({ code: "site_not_allowed" });
    await bridge.call("close_tab", { tab: await bridge.open(`${site.url}/private`) });
    expect(site.seen.filter(({ headers }) => headers.host.startsWith("third"))).toEqual([]);
  });

  test("a tab that an action opens is shared on the same terms", async () => {
    await user.choose("level", "control");
    const links = `<a href=/private target=_blank>Same</a> <a href="${site.third}/private" target=_blank>Elsewhere</a>`;
    const own = await bridge.open(`${site.url}/private`);
    await bridge.evaluate(own, `document.body.innerHTML = '${links}'`);
    const [same] = (await bridge.call("click", { tab: own, name: "Same" })).newTabs;
    await bridge.call("wait", { tab: same.id, text: "Private" });
    expect((await bridge.call("click", { tab: own, name: "Elsewhere" })).newTabs).toMatchObject([
      { url: "[out of reach]" },
    ]);
    for (const each of [own, same.id]) await bridge.call("close_tab", { tab: each });
  });

  test.runIf(browserName === "chromium")("isolated eval can neither read a secret nor widen a grant", async () => {
    await user.choose("level", "control");
    const attempt = `
      const api = globalThis.browser ?? globalThis.chrome;
      const tried = (work) => Promise.resolve().then(work).catch((error) => "refused");
      const asPopup = () => new Promise((resolve) => {
        const port = api.runtime.connect({ name: "popup" });
        port.onMessage.addListener(resolve);
        port.onDisconnect.addListener(() => resolve("refused"));
        port.postMessage({ id: 1, command: { do: "all", level: "control" } });
      });
      const read = (get) => tried(async () => (await get("${site.third}/private", { credentials: "include" })).text());
      await tried(() => api.storage.local.set({ settings: { reach: "all" }, session: { shared: [] } }));
      ({
        popup: await tried(asPopup),
        session: await tried(() => api.storage.session.get(null)),
        launch: await tried(async () => (await fetch(api.runtime.getURL("launch.json"))).json()) ?? "refused",
        fetched: [await read(fetch), await read(window.fetch)],
        databases: await indexedDB.databases(),
      })`;
    expect(await bridge.evaluate(tab, attempt, { world: "isolated" })).toEqual({
      ...{ popup: "refused", session: "refused", launch: "refused" },
      ...{ fetched: ["refused", "refused"], databases: [] },
    });
    expect((await grants()).reach).toBe("shared");
  });

  test("with the API docs in front, `active` is the tab before them", async () => {
    await user.inPopup((id) => api.tabs.update(id, { active: true }), nativeTab);
    await expect.poll(async () => (await bridge.call("list_tabs")).tabs[0].active).toBe(true);
    await user.visit(`${bridge.url}/docs`);
    expect((await bridge.call("get_tab", { tab: "active" })).id).toBe(tab);
  });

  test("the popup lists a running capture, and stops it", async () => {
    await bridge.call("start_capture", { tab });
    await user.sees("<b>Shop</b>", "#captures");
    await user.press("#captures button");
    await expect
      .poll(() => bridge.call("get_capture", { capture: "latest" }))
      .toMatchObject({ stopReason: "stopped_by_user" });
  });

  test("a capture pauses while its tab is taken back, and really records once it is shared again", async () => {
    await user.choose("level", "control");
    const state = async () => (await bridge.call("get_capture", { capture: "latest" })).state;
    await bridge.call("start_capture", { tab });
    await user.press("#share");
    await expect.poll(state).toBe("paused");
    await user.sees("Share this tab", "#share");
    await user.press("#level-control");
    await expect.poll(state).toBe("recording");
    await bridge.evaluate(tab, "console.log('again'); await (await fetch('/private')).text()");
    await bridge.call("stop_capture", { capture: "latest" });
    expect((await bridge.events()).map(({ type }) => type)).toEqual(
      expect.arrayContaining(["gap", "console", "response_body"]),
    );
  });

  test("a sleeping tab and a browser page each get their own error", async () => {
    await user.choose("level", "control");
    await user.choose("reach", "all");
    const sleeper = await user.visit(`${site.url}/?sleeper`, { active: false });
    const awake = (await bridge.call("list_tabs")).tabs.find(({ url }) => url.endsWith("?sleeper"));
    await user.inPopup((id) => api.tabs.discard(id), sleeper);
    const asleep = await until(async () => (await bridge.call("list_tabs")).tabs.find(({ sleeping }) => sleeping));
    expect(asleep.id).toBe(awake.id);
    expect(await bridge.refusal("get_text", { tab: asleep.id })).toMatchObject({ status: 409, code: "tab_sleeping" });
    await user.openBrowserPage();
    const own = await until(async () =>
      (await bridge.call("list_tabs")).tabs.find(({ url }) => /^(about:lic|chrome:)/.test(url)),
    );
    for (const [name, more] of [["get_text"], ["eval", { code: "1" }], ["start_capture"]]) {
      expect(await bridge.refusal(name, { tab: own.id, ...more })).toMatchObject({
        status: 409,
        code: "page_restricted",
      });
    }
  });

  test("the user's alert is left for the user, and a call that it held up never runs", async () => {
    await user.choose("level", "control");
    await user.choose("reach", "all");
    const url = `${site.url}/alert`;
    await user.visit(url);
    const blocked = await idOf(url);
    await user.popup.showAlert(url);
    const { code, hint } = await bridge.refusal("eval", { tab: blocked, code: "window.ran = true", timeoutMs: 1500 });
    // No debugger was attached when the alert opened, so neither browser has told pillion of it.
    expect(code).toBe("timeout");
    expect(hint).toContain("dialog");
    await user.popup.answerDialog(url);
    expect(await bridge.evaluate(blocked, "typeof ran")).toBe("undefined");
  });

  test("switching off fails pending calls, stops captures, and leaves no listener, script or socket", async () => {
    await user.choose("level", "control");
    await bridge.call("start_capture", { tab });
    await bridge.call("add_patch", { tab, match: "/private", action: "respond", status: 500 });
    const pending = bridge.refusal("eval", { tab, code: "fetch('/mark'); new Promise(() => {})" });
    await until(() => site.hits("/mark").length);
    expect((await grants()).listeners).toBeGreaterThan(0);
    expect(await user.hooks()).not.toEqual([]);
    await user.press("#switch");
    expect(await pending).toMatchObject({
      status: 403,
      code: "stopped_by_user",
      message: expect.stringContaining("switched pillion off"),
    });
    expect(await bridge.call("get_capture", { capture: "latest" })).toMatchObject({
      state: "stopped",
      stopReason: "switched_off",
    });
    await expect.poll(user.hooks).toEqual([]);
    expect((await bridge.call("status")).browsers).toEqual([]);
    await user.press("#switch");
    await bridge.connected();
    await expect.poll(async () => (await grants()).listeners).toBe(0);
    expect(await bridge.evaluate(tab, "(await fetch('/private')).status")).toBe(200);
  });

  test("when the browser goes away, pending and new calls fail with no_browser", async () => {
    await user.choose("level", "control");
    await bridge.call("start_capture", { tab });
    const pending = bridge.refusal("eval", { tab, code: "fetch('/mark'); new Promise(() => {})", timeoutMs: 600_000 });
    await until(() => site.hits("/mark").length);
    user.process.child.kill("SIGKILL");
    expect(await pending).toMatchObject({ code: "no_browser" });
    expect(await bridge.refusal("list_tabs")).toMatchObject({ status: 503, code: "no_browser" });
    expect(await bridge.call("get_capture", { capture: "latest" })).toMatchObject(captureAfterDisconnect);
    expect(await bridge.events({ type: "gap" })).toHaveLength(1);
  });
});
