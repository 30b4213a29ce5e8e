import { beforeAll, expect, test } from "vitest";
import { requestFor } from "../harness/bridge.ts";
import { inBrowser, pairedUser } from "../harness/browser.ts";
import { driveTab } from "../harness/driving.ts";
import { picture } from "../harness/picture.ts";
import { until } from "../harness/scratch.ts";
import { page, startSite } from "../harness/site.ts";

/** The page's own requests are the clock: once several have come, anything else that was going on would have shown. */
const slowField = `<input aria-label=Slow><script>
  document.querySelector("input").oninput = () => {
    fetch("/step", { method: "POST" });
    for (const until = Date.now() + 40; Date.now() < until; );
  };
  (async () => { for (;;) await fetch("/tick", { method: "POST" }) })();
</script>`;
const loop = "for (;;) try { await fetch('/step', { method: 'POST' }) } catch {}";
const typing = { name: "Slow", text: "x".repeat(400) };

/** Starts a call, and gives the function that hangs up on it. */
function begin(agent, name, input) {
  const controller = new AbortController();
  const { path, ...request } = requestFor(name, input);
  const headers = { authorization: `Bearer ${agent.token}` };
  const outcome = fetch(agent.url + path, { ...request, headers, signal: controller.signal }).catch(({ name }) => name);
  return async () => {
    controller.abort();
    expect(await outcome).toBe("AbortError");
  };
}

inBrowser("when a call ends", () => {
  let site;
  beforeAll(async () => {
    site = await startSite({
      "/": page(slowField),
      "/step": "",
      "/tick": () => new Promise((resolve) => setTimeout(resolve, 20, "")),
      "/mouse": page(`<button id=from>From</button><button id=to>To</button><script>
        onpointerdown = () => {
          const request = new XMLHttpRequest();
          request.open("POST", "/held", false);
          request.send();
          window.presses = (window.presses ?? 0) + 1;
        };
        to.onpointerup = () => { window.dropped = true };
        (async () => { for (;;) await fetch("/tick", { method: "POST" }) })();
      </script>`),
      "/tall": page("<div style='height: 16000px; background: linear-gradient(#fff, #00f)'></div>"),
    });
  });

  const steps = () => site.hits("/step").length;
  const more = (path, count) => {
    const before = site.hits(path).length;
    return until(() => site.hits(path).length >= before + count, `${count} more of ${path}`);
  };
  async function expectStill() {
    await more("/tick", 3);
    const before = steps();
    await more("/tick", 8);
    expect(steps()).toBe(before);
  }

  async function controlledTab(path = "/") {
    const { bridge, user } = await pairedUser();
    await user.choose("level", "control");
    const nativeTab = await user.share(site.url + path);
    const agent = await bridge.as("agent");
    const [{ id }] = (await agent.call("list_tabs")).tabs;
    return { bridge, user, agent, nativeTab, ...driveTab(agent, id) };
  }

  test("a timeout, a hang-up or a revoked token ends typing and code, but not what an earlier eval left", async () => {
    const { bridge, agent, tab, refuses, reads } = await controlledTab();
    await reads("window.double = async (n) => 2 * await n; 0");
    for (const [name, input] of [
      ["type", typing],
      ["eval", { code: loop }],
    ]) {
      const before = steps();
      expect(await refuses(name, { ...input, timeoutMs: 2500 })).toMatchObject({ code: "timeout" });
      expect(steps()).toBeGreaterThan(before);
      await expectStill();

      const hangUp = begin(agent, name, { tab, ...input });
      await more("/step", 2);
      await hangUp();
      await expectStill();
    }
    const pending = refuses("steps", { steps: [{ action: "type", ...typing }] });
    await more("/step", 2);
    await bridge.call("revoke_token", { id: agent.id });
    expect(await pending).toMatchObject({ status: 401 });
    await expectStill();
    expect(await bridge.evaluate(tab, "double(21)")).toBe(42);
  });

  test("a hang-up ends a triple click and a drag", async () => {
    const { agent, tab, reads } = await controlledTab("/mouse");
    for (const [name, input] of [
      ["click", { selector: "#from", count: 3 }],
      ["drag", { selector: "#from", toSelector: "#to" }],
    ]) {
      await reads("presses = 0");
      const held = new Promise((resolve) => (site.routes["/held"] = (_, response) => void resolve(response)));
      const hangUp = begin(agent, name, { tab, ...input });
      const response = await held;
      site.routes["/held"] = "";
      await hangUp();
      // Calls reach the browser in order, so by their answers it has heard of the hang-up.
      for (const _ of [1, 2]) await agent.call("list_tabs");
      response.end();
      await more("/tick", 8);
      expect(await reads("[presses, 'dropped' in window]")).toEqual([1, false]);
    }
  });

  test("a lowered level ends running code, and Stop ends typing and code left behind", async () => {
    const { user, nativeTab, refuses, reads } = await controlledTab();
    const running = refuses("eval", { code: loop });
    await more("/step", 2);
    await user.choose("level", "read");
    expect(await running).toMatchObject({ code: "read_only" });
    await expectStill();

    await user.choose("level", "control");
    await reads(`(async () => { ${loop} })(); 0`);
    const pending = refuses("type", typing);
    await until(() => reads("document.querySelector('input').value"));
    const { x, y } = await user.inPopup(async (tabId) => {
      const func = () => {
        const host = document.querySelector("pillion-overlay");
        const root = host.openOrClosedShadowRoot ?? chrome.dom.openOrClosedShadowRoot(host);
        return root.querySelector("button").getBoundingClientRect().toJSON();
      };
      return (await api.scripting.executeScript({ target: { tabId }, func }))[0].result;
    }, nativeTab);
    await user.popup.clickIn(`${site.url}/`, Math.round(x + 9), Math.round(y + 9));
    expect(await pending).toMatchObject({ code: "stopped_by_user" });
    await expectStill();
  });

  test("Off ends typing, running code and code left behind, and the popup offers a reload", async () => {
    const { user, refuses, reads } = await controlledTab();
    await reads(`(async () => { ${loop} })(); 0`);
    await more("/step", 3);
    const pending = [refuses("eval", { code: `await fetch("/began"); ${loop}` }), refuses("type", typing)];
    await until(() => site.hits("/began").length);
    await until(() => reads("document.querySelector('input').value"));
    await user.press("#switch");
    const answers = await Promise.all(pending);
    await expectStill();
    expect(answers).toMatchObject([{ code: "stopped_by_user" }, { code: "stopped_by_user" }]);
    expect(await refuses("get_text")).toMatchObject({ code: "no_browser" });

    await user.sees("Test", "#pagesWithCode");
    await user.press("#pagesWithCode button");
    await expect.poll(() => user.text("#pagesWithCode")).toBe("");
  });

  test("a hang-up during a screenshot brings the label back", async () => {
    const { user, agent, tab, reads } = await controlledTab("/tall");
    const edge = async () => picture({ status: 200, bytes: await user.popup.pictureOf(`${site.url}/tall`) }).at(1, 100);
    await reads("1");
    await expect.poll(edge).toBe("180,83,9");
    const hangUp = begin(agent, "get_screenshot", { tab, fullPage: true, timeoutMs: 100_000 });
    // Two calls later, the screenshot has begun.
    for (const code of ["1", "2"]) await reads(code);
    await hangUp();
    await expect.poll(edge).toBe("180,83,9");
  });
});
