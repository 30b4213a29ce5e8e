import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, startBridge } from "../harness/bridge.ts";
import { falseFirefox } from "../harness/offline.ts";
import { scratch } from "../harness/scratch.ts";

const serve = (args, options, home = scratch()) => cli(home, ["serve", "--port", "0", ...args], options);
const says = (code, words) => ({ code, stderr: expect.stringMatching(words) });

test("a second bridge on a taken port or home says why, and leaves the first alone", async () => {
  const first = await startBridge();
  const file = () => readFileSync(join(first.home, "bridge.json"), "utf8");
  const before = file();
  expect(await serve(["--port", String(first.port)])).toMatchObject(says(1, /Port \d+ is already in use/));
  expect(await serve([], {}, first.home)).toMatchObject(says(1, /already running/));
  expect(file()).toBe(before);
  expect((await first.cli("status")).code).toBe(0);
});

test("exit codes tell wrong usage from a missing bridge or browser", async () => {
  expect(await cli(scratch(), ["tabs"])).toMatchObject(says(3, /No bridge is running/));
  expect(await cli(scratch(), ["tabs", "--nope"])).toMatchObject(says(2, /--nope/));
  expect(await serve(["--headless"])).toMatchObject(says(2, /needs --launch/));
  expect(await serve([], { env: { PILLION_SESSION_TOKEN: "short" } })).toMatchObject(says(2, /at least 32/));
  const bridge = await startBridge({ env: { PILLION_SESSION_TOKEN: "t".repeat(32) } });
  expect((await bridge.cli("token")).stdout).toBe(`${"t".repeat(32)}\n`);
  expect(
    await cli(scratch(), ["tabs"], { env: { PILLION_URL: bridge.url, PILLION_TOKEN: bridge.token } }),
  ).toMatchObject(says(3, /no_browser/));
});

test("a stale bridge.json is named, and a new bridge replaces it", async () => {
  const dead = await startBridge();
  await dead.stop("SIGKILL");
  expect(await dead.cli("tabs")).toMatchObject(says(3, /left from process/));
  expect((await (await startBridge({ home: dead.home })).cli("status")).code).toBe(0);
});

test("damaged pairings stop the start, and are not overwritten", async () => {
  const home = scratch();
  writeFileSync(join(home, "pairings.json"), '{"format":1,"pair');
  expect(await serve([], {}, home)).toMatchObject(says(1, /pairings.json is damaged/));
  expect(readFileSync(join(home, "pairings.json"), "utf8")).toBe('{"format":1,"pair');
});

test("a home that cannot be made is named", async () => {
  const file = join(scratch(), "file");
  writeFileSync(file, "");
  expect(await serve([], {}, join(file, "home"))).toMatchObject(says(1, /storage_failed: Cannot use .*home/));
});

test("--launch says what to install, and why a browser did not connect", async () => {
  expect(await serve(["--launch"], { env: { PATH: scratch() } })).toMatchObject(says(3, /Install Firefox/));
  const crashed = await serve([
    "--launch",
    "--headless",
    "--browser-path",
    falseFirefox("echo no display >&2; exit 1"),
  ]);
  expect(crashed).toMatchObject(says(3, /exited with code 1 before it connected.*no display.*by hand/s));
});

test("--profile will not take over an everyday profile", async () => {
  const profile = join(scratch(), "mine");
  mkdirSync(profile);
  writeFileSync(join(profile, "user.js"), "mine");
  expect(await serve(["--launch", "--browser-path", falseFirefox(""), "--profile", profile])).toMatchObject(
    says(2, /not a profile that pillion made/),
  );
  expect(readFileSync(join(profile, "user.js"), "utf8")).toBe("mine");
});
