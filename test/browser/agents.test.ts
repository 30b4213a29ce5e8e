import { PNG } from "pngjs";
import { beforeAll, beforeEach, expect, test } from "vitest";
import { requestFor } from "../harness/bridge.ts";
import { inBrowser, pairedUser } from "../harness/browser.ts";
import { driveTab } from "../harness/driving.ts";
import { overHttp } from "../harness/mcp.ts";
import { until } from "../harness/scratch.ts";
import { page, startSite } from "../harness/site.ts";

const amber = "180,83,9";
const hostile = "<img src=x onerror=alert(1)>";
const pixel = (bytes, x, y) => {
  const { width, data } = PNG.sync.read(bytes);
  return [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)].join();
};

inBrowser("keeping the user in charge", () => {
  let bridge;
  let site;
  let user;
  let codex;
  beforeAll(async () => {
    site = await startSite({
      "/": {
        headers: { "content-security-policy": "style-src 'nonce-n'; require-trusted-types-for 'script'" },
        body: page(
          `<style nonce=n>::backdrop { background: black } button { position: fixed; bottom: 0; left: 0; width: 100%; height: 50px }</style><button onclick="document.title = 'clicked'">Buy</button>`,
        ),
      },
      "/mark": "",
    });
  });
  beforeEach(async () => {
    ({ bridge, user } = await pairedUser());
    codex = await bridge.as("Codex");
  });

  /** The label, read with the extension's own right to look into closed shadow roots. */
  const findLabel = (url) =>
    user.inPopup(async (address) => {
      const tab = (await api.tabs.query({})).find((each) => each.url === address);
      const func = () => {
        const host = document.querySelector("pillion-overlay");
        const root = host && (host.openOrClosedShadowRoot ?? chrome.dom.openOrClosedShadowRoot(host));
        const { x, y } = root?.querySelector("button").getBoundingClientRect() ?? {};
        return { text: root?.textContent, stop: { x: Math.round(x + 9), y: Math.round(y + 9) } };
      };
      return (await api.scripting.executeScript({ target: { tabId: tab.id }, func }))[0].result;
    }, url);
  const labelIn = async (url) => (await findLabel(url)).text;

  test("a refusal points to asking, and the user grants a tab, denies a site and grants control in the popup", async () => {
    expect((await codex.call("list_tabs")).hint).toContain("request_access");
    await user.visit(`${site.url}/?asked`);
    const asked = codex.call("request_access", { want: "tab", reason: hostile });
    await user.sees(`Codex\nasks to read a tab. This one is on ${site.url}.\n${hostile}`, "#questions");
    expect(await user.inPopup(() => (api.action ?? api.browserAction).getTitle({}))).toBe(
      "pillion: Codex asks for a tab",
    );
    await user.press("#questions button:last-child");
    expect(await asked).toMatchObject({ granted: true, tab: { url: `${site.url}/?asked` } });

    expect((await codex.refusal("eval", { tab: "active", code: "1" })).hint).toContain('want: "control"');
    const control = codex.call("request_access", { want: "control", reason: "To click" });
    await user.sees("act as you", "#questions");
    await user.press("#questions button:last-child");
    await control;
    expect((await codex.refusal("open_tab", { url: site.other })).hint).toContain('want: "site"');
    const denied = codex.refusal("request_access", { want: "site", site: site.other, reason: "To compare" });
    await user.sees(site.other, "#questions");
    await user.press("#questions button");
    expect(await denied).toMatchObject({ status: 403, code: "denied" });
    expect(await codex.refusal("open_tab", { url: site.other })).toMatchObject({ code: "site_not_allowed" });

    expect(await codex.refusal("request_access", { want: "tab", reason: "Again", timeoutMs: 100 })).toMatchObject({
      code: "timeout",
    });
    await expect.poll(() => user.text("#questions")).toBe("");
    await user.inPopup(() => document.querySelector("#activity-section").setAttribute("open", ""));
    await user.sees("denied", "#activity");
  });

  test("two agents work two tabs at once, each under its own name and in its own group", async () => {
    await user.choose("level", "control");
    await user.share(`${site.url}/?shared`);
    const client = await overHttp(bridge, hostile);
    const [one, two] = [`${site.url}/?one`, `${site.url}/?two`];
    const tabs = await Promise.all([
      codex.open(one),
      client.says("open_tab", { url: two }).then((line) => line.split(" ")[0]),
    ]);
    await Promise.all([
      codex.call("click", { tab: tabs[0], name: "Buy" }),
      client.says("click", { tab: tabs[1], name: "Buy" }),
    ]);
    await expect
      .poll(() => Promise.all([labelIn(one), labelIn(two)]))
      .toEqual(["Codex is driving this tabStop", `${hostile} is driving this tabStop`]);
    expect((await user.inPopup(() => api.tabGroups.query({}))).map(({ title }) => title).sort()).toEqual([
      hostile,
      "Codex",
    ]);
    const { activity } = await bridge.call("list_activity", { limit: 2 });
    expect(activity.map(({ agent, tab, site: origin }) => [agent, tab, origin]).sort()).toEqual([
      [hostile, tabs[1], site.url],
      ["Codex", tabs[0], site.url],
    ]);
  });

  test("the label shows to the user alone, takes no agent's click, comes back, and its Stop stops", async () => {
    await user.choose("level", "control");
    const url = `${site.url}/?label`;
    await user.share(url);
    const { tab, does, reads, snapshot, refuses } = driveTab(
      codex,
      (await codex.call("get_tab", { tab: "active" })).id,
    );
    await does("get_snapshot");
    expect(await labelIn(url)).toBeUndefined();
    await reads("1");
    await expect.poll(async () => pixel(await user.popup.pictureOf(url), 1, 100)).toBe(amber);
    expect(pixel((await codex.send(requestFor("get_screenshot", { tab }))).bytes, 1, 100)).toBe("255,255,255");
    const seen = [
      await snapshot(),
      await does("get_text", { format: "markdown" }),
      await does("get_elements", { selector: "*", maxChars: 9999 }),
    ];
    expect(JSON.stringify(seen)).not.toMatch(/driving|Stop|pillion/);

    expect((await does("click", (await findLabel(url)).stop)).target).toMatch(/^button "Buy"/);
    expect(await reads("document.title")).toBe("clicked");
    await reads("document.querySelector('pillion-overlay').remove()");
    await reads("document.querySelector('pillion-overlay').style.display = 'none'");
    await expect.poll(async () => pixel(await user.popup.pictureOf(url), 1, 100)).toBe(amber);

    const pending = refuses("eval", { code: "fetch('/mark'); new Promise(() => {})" });
    await until(() => site.hits("/mark").length);
    const { x, y } = (await findLabel(url)).stop;
    await user.popup.clickIn(url, x, y);
    expect(await pending).toMatchObject({ code: "stopped_by_user" });
    expect(await refuses("get_text")).toMatchObject({ code: "stopped_by_user" });
    await expect.poll(() => labelIn(url)).toBeUndefined();
  });

  test("the popup lists a token, and revoking it there ends it and its patches", async () => {
    await user.choose("level", "control");
    await user.share(`${site.url}/?shared`);
    const tab = await codex.open(site.url);
    await codex.call("add_patch", { tab, match: "/mark", action: "drop" });
    await user.sees("drop /mark", "#patches");
    await user.sees("1", "#tokens-count");
    await user.press("#tokens button");
    await expect.poll(async () => (await bridge.call("list_patches")).total).toBe(0);
    expect(await codex.refusal("status")).toMatchObject({ status: 401 });
  });
});
