import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { browserName, inBrowser, pairedUser } from "../harness/browser.ts";
import { driveTab } from "../harness/driving.ts";
import { dataOfReport } from "../harness/report.ts";
import { until } from "../harness/scratch.ts";
import { page, startSite } from "../harness/site.ts";

inBrowser("steps and bug reports", () => {
  let site;
  beforeAll(async () => {
    site = await startSite({
      "/bug": page(`<button style="position:fixed;inset:0" onclick="fetch('/pay'); missing()">Pay</button>`, "Shop"),
      "/pay": { status: 500, body: "No stock" },
      "/frame": page("<button>Inner</button>"),
      "/next": page("<button>Done</button>"),
      "/form": () =>
        page(`<form action=/next aria-label=Checkout>
          <label>Email <input id=email></label>
          <label>Word <input id=word type=password oninput="console.log('It is ' + value)"></label>
          <label>Size <select id=size><option>Small<option>Large</select></label>
          <label id=send><input type=checkbox> Send <input id=copies> copies</label>
          <button type=button id=relay onclick="other.click()">Relay</button><button type=button id=other>Other</button>
          <button id=pay>Pay</button></form><iframe src="${site.other}/frame"></iframe>`),
    });
  });

  test("an agent's steps are recorded by role and name, and a report hides what a password field held", async () => {
    const { bridge, user } = await pairedUser();
    await user.share(`${site.url}/form`, "control");
    const { tab, does, refOf } = driveTab(bridge, (await bridge.call("list_tabs")).tabs[0].id);
    await does("click", { selector: "#other" });
    await bridge.call("start_capture", { tab, secrets: true });
    for (const [id, value] of [
      ["email", "ada@shop.test"],
      ["word", "plum-tree-47"],
      ["size", "Large"],
      ["copies", "913"],
    ])
      await does("fill", { selector: `#${id}`, value });
    await does("click", { selector: "[type=checkbox]" });
    await does("click", { selector: "#relay" });
    await does("click", { ref: await refOf("Inner") });
    await does("click", { selector: "#pay" });
    await does("click", { ref: await refOf("Done") });
    await bridge.call("stop_capture", { capture: "latest" });

    const { stdout } = await bridge.cli("log", "--type", "step");
    expect(
      stdout
        .trim()
        .split("\n")
        .map((line) => line.replace(/^\d+ step /, "")),
    ).toEqual([
      'fill textbox "Email"',
      'fill textbox "Word"',
      'fill combobox "Size"',
      expect.stringMatching(/^fill textbox/),
      'click checkbox "Send copies"',
      'click button "Relay"',
      `click button "Inner" in ${site.other}/frame`,
      'click button "Pay"',
      'submit form "Checkout"',
      'click button "Done"',
    ]);
    expect(await bridge.events({ match: "It is plum-tree-47" })).toHaveLength(1);
    const { events, screenshot } = dataOfReport((await bridge.send({ path: "/v1/captures/latest/report" })).text);
    expect(events.filter(({ type }) => type === "console").map(({ text }) => text)).toEqual(["It is [redacted]"]);
    expect(screenshot).toBeUndefined();
  });

  test("the popup records a bug and saves its report, and no agent gets the tab or the recording", async () => {
    const { bridge, user } = await pairedUser();
    const stored = () => readdirSync(join(bridge.home, "captures"));
    await user.visit(`${site.url}/bug`);
    await user.sees(`${site.url} · out of reach`, "#front-site");
    await user.press("#bug-start");
    await user.sees("Recording.", "#bug-state");
    await user.popup.clickIn(`${site.url}/bug`, 20, 20);
    await until(() => site.hits("/pay").length > 0);

    expect((await bridge.call("list_tabs")).tabs).toEqual([]);
    expect((await bridge.call("list_captures")).total).toBe(0);
    expect((await bridge.refusal("list_events", { capture: stored()[0] })).code).toBe("not_found");
    const { tab } = JSON.parse(readFileSync(join(bridge.home, "captures", stored()[0], "capture.json"), "utf8")).info;
    expect((await bridge.refusal("get_text", { tab })).code).toBe("tab_not_shared");
    expect(await user.text("#front-site")).toContain("out of reach");

    await user.press("#bug-stop");
    await user.sees("Stopped.", "#bug-state");
    await user.type("#bug-note", "Pay does nothing");
    await user.press("#bug-screenshot");
    await user.press("#bug-save");
    await user.sees("aved", "#bug-state");
    expect(await user.text("#bug-state")).toMatch(/^Saved bug-127.0.0.1-/);
    const [{ filename }] = await user.inPopup(() => api.downloads.search({}));
    const report = dataOfReport(readFileSync(filename, "utf8"));
    rmSync(filename);
    expect(report).toMatchObject({
      note: "Pay does nothing",
      screenshot: expect.stringMatching(/^data:image\/jpeg;base64,\/9j/),
      browser: { name: expect.stringMatching(browserName === "firefox" ? /firefox/i : /chrom/i) },
    });
    expect(report.events).toContainEqual(expect.objectContaining({ type: "step", action: "click", name: "Pay" }));
    expect(report.diagnosis.findings.map(({ cause }) => cause)).toContain("exception");
    expect(stored()).toEqual([]);

    await user.press("#bug-start");
    await user.sees("Recording.", "#bug-state");
    await user.press("#switch");
    await user.sees("The recording was lost", "#bug-state");
    await expect.poll(stored).toEqual([]);

    await user.press("#switch");
    await user.press("#open-viewer");
    await until(async () => JSON.stringify(await bridge.call("list_activity")).includes("sign_in_to_viewer"));
  });
});
