import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isRunning } from "../../api/home/bridge-file.ts";
import { startBridge } from "../harness/bridge.ts";
import { brokenTab } from "../harness/fake-tab.ts";
import { falseFirefox } from "../harness/offline.ts";
import { scratch, until } from "../harness/scratch.ts";

/** A bridge whose clean browser starts and never connects. */
async function withSilentBrowser() {
  const [temporary, marks] = [scratch(), scratch()];
  const program = falseFirefox(`echo "$@" > ${marks}/$$\nexec sleep 100`);
  const bridge = await startBridge({ args: ["--browser-path", program], env: { TMPDIR: temporary } });
  const browser = await brokenTab(bridge, "http://site.test/");
  const ask = (signal = undefined, more = {}) =>
    fetch(`${bridge.url}/v1/tabs/${browser.tab}/diagnose`, {
      method: "POST",
      headers: { authorization: `Bearer ${bridge.token}` },
      body: JSON.stringify({ against: "clean", ...more }),
      signal,
    }).then(
      (answer) => answer.json(),
      () => "no answer",
    );
  const started = (count) => until(() => readdirSync(marks).length === count);
  const left = () => [...readdirSync(marks).map(Number).filter(isRunning), ...readdirSync(temporary)];
  const commandLine = () => readFileSync(join(marks, readdirSync(marks)[0]), "utf8");
  return { bridge, browser, ask, started, left, commandLine };
}

test("two clean browsers run at most, and go when their callers hang up", async () => {
  const { bridge, ask, started, left, commandLine } = await withSilentBrowser();
  const hangUp = new AbortController();
  const calls = [ask(hangUp.signal), ask(hangUp.signal)];
  await started(2);
  expect(await until(commandLine)).toMatch(/--headless about:blank/);
  expect((await ask()).error.message).toContain("2 clean browsers");
  hangUp.abort();
  await Promise.all(calls);
  await until(() => left().length === 0);
  await until(() => readdirSync(join(bridge.home, "captures")).length === 2);
});

test("a clean browser goes when its time is up, when the user blocks a site, and when the bridge stops", async () => {
  const { bridge, browser, ask, started, left } = await withSilentBrowser();
  const gaveUp = (words) => ({ fault: "unknown", reason: "not_loaded", explanation: expect.stringContaining(words) });
  expect((await ask(undefined, { timeoutMs: 1_000 })).clean).toEqual(gaveUp("Raise timeoutMs"));
  expect(left()).toEqual([]);

  const second = ask();
  await started(2);
  browser.send({ type: "blocked", sites: ["other.test"] });
  expect((await second).clean).toEqual(gaveUp("grants changed"));
  expect(left()).toEqual([]);

  void ask();
  await started(3);
  await bridge.stop();
  expect(left()).toEqual([]);
});
