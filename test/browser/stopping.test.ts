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

async function pressStop(user, nativeTab, url) {
  const findButton = async (tabId) => {
    const func = () => {
      const host = document.querySelector("pillion-overlay");
      const root = host && (host.openOrClosedShadowRoot ?? chrome.dom.openOrClosedShadowRoot(host));
      return root?.querySelector("button").getBoundingClientRect().toJSON();
    };
    return (await api.scripting.executeScript({ target: { tabId }, func }))[0].result;
  };
  const { x, y } = await until(() => user.inPopup(findButton, nativeTab));
  await user.popup.clickIn(url, Math.round(x + 9), Math.round(y + 9));
}

async function askForControl(agent, user, tab) {
  const asked = agent.call("request_access", { want: "control", tab, reason: "To test" });
  await user.sees("act as you", "#questions");
  await user.press("#questions button:last-child");
  await asked;
  await until(async () => !(await user.text("#questions")));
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
      "/red": page("<body style='background: red'><button onclick=\"fetch('/pressed')\">Press</button>"),
      "/framing": () => page(`<iframe src="${site.other}/red" style="position: fixed; inset: 0; border: 0"></iframe>`),
      "/opener": page("<a href=/red target=_blank>Open</a>"),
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

  test("a timeout, a hang-up or a revoked token ends typing and code, but not what another eval left", async () => {
    const { bridge, agent, tab, refuses, reads } = await controlledTab();
    await bridge.evaluate(tab, "window.double = async (n) => 2 * await n; 0");
    await reads("window.triple = async (n) => 3 * await n; 0");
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
    expect(await reads("triple(2)")).toBe(6);
    await reads(`(async () => { ${loop} })(); 0`);
    const pending = refuses("steps", { steps: [{ action: "type", ...typing }] });
    const typed = () => bridge.evaluate(tab, "document.querySelector('input').value.length");
    const typedBefore = await typed();
    await until(async () => (await typed()) > typedBefore);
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
    await pressStop(user, nativeTab, `${site.url}/`);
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

  test("taking back one agent's control ends the code that it left, and not another's", async () => {
    const { bridge, user } = await pairedUser();
    await user.share(`${site.url}/`, "read");
    const [first, second] = [await bridge.as("first"), await bridge.as("second")];
    const [{ id: tab }] = (await first.call("list_tabs")).tabs;
    for (const agent of [first, second]) await askForControl(agent, user, tab);
    await second.evaluate(tab, "window.double = async (n) => 2 * await n; 0");
    await first.evaluate(tab, `(async () => { ${loop} })(); 0`);
    await more("/step", 2);
    await user.press("#agentGrants button");
    await expect.poll(async () => (await first.call("get_tab", { tab })).level).toBe("read");
    await expectStill();
    expect(await second.evaluate(tab, "double(21)")).toBe(42);
  });

  test("a tab that a click opens is granted as its opener was, to that agent alone", async () => {
    const { bridge, user } = await pairedUser();
    await user.share(`${site.url}/opener`, "read");
    const [asker, other] = [await bridge.as("asker"), await bridge.as("other")];
    const [{ id: tab }] = (await asker.call("list_tabs")).tabs;
    await askForControl(asker, user, tab);
    await asker.call("click", { tab, name: "Open" });
    const opened = async (agent) => (await agent.call("list_tabs")).tabs.find(({ url }) => url.endsWith("/red"));
    await expect.poll(() => opened(asker)).toMatchObject({ level: "control" });
    expect(await other.refusal("eval", { tab: (await opened(asker)).id, code: "1" })).toMatchObject({
      code: "read_only",
    });
  });

  test("a frame of a site granted only to read takes no code, click or key", async () => {
    const { user, does, refuses, reads, snapshot } = await controlledTab("/framing");
    await user.addSite("allow", site.other, "read");
    expect(await snapshot()).toContain("Press");
    const frame = (await does("list_frames")).frames.find(({ url }) => url.endsWith("/red")).id;
    await reads("document.querySelector('iframe').focus()");
    expect(await refuses("eval", { frame, code: "fetch('/pressed')" })).toMatchObject({ code: "read_only" });
    for (const [name, input] of [
      ["click", { x: 20, y: 18 }],
      ["press", { key: "Tab" }],
    ])
      expect([name, await refuses(name, input)]).toMatchObject([
        name,
        { status: 403, message: expect.stringContaining("only read") },
      ]);
    expect((await refuses("click", { name: "Press" })).message).toContain("may only read");
    expect(site.hits("/pressed")).toEqual([]);
  });

  test("a screenshot masks the frame of a site on which that agent was stopped", async () => {
    const { bridge, user, agent, tab, gets } = await controlledTab("/framing");
    const url = `${site.other}/red`;
    const nativeTab = await user.share(url);
    const { id } = (await agent.call("list_tabs")).tabs.find((each) => each.url === url);
    await agent.evaluate(id, "history.replaceState(null, '', '?own')");
    await pressStop(user, nativeTab, `${url}?own`);
    await expect.poll(async () => picture(await gets("get_screenshot")).at(150, 100)).toBe("255,255,255");
    expect(picture(await driveTab(bridge, tab).gets("get_screenshot")).at(150, 100)).toBe("255,0,0");
  });

  test("a label or a dialog that is cut shows no part of a secret that only the background knows", async () => {
    const secret = "QwErTyUiOpAsDfGhJkLzXcVb";
    site.routes["/cut"] = {
      headers: { "set-cookie": `sessionid=${secret}; HttpOnly` },
      body: page(
        `<button onclick="alert('. '.repeat(992) + '${secret}' + ' .'.repeat(9))">${"a ".repeat(32) + secret} and more words</button>`,
      ),
    };
    const { does } = await controlledTab("/cut");
    const answer = await does("click", { selector: "button" });
    expect(answer).toMatchObject({ target: expect.stringContaining("[redacted]"), dialog: { type: "alert" } });
    expect(JSON.stringify(answer)).not.toContain(secret.slice(0, 6));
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
