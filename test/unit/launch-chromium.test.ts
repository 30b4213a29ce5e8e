import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { chromium } from "../../api/launch/chromium.ts";
import { writeExtension } from "../harness/extensions.ts";
import { scratch } from "../harness/scratch.ts";

test("a kept profile gets another version and worker name for each build, so that it cannot run the last one's", async () => {
  const profile = scratch();
  const prepared = async (code) => {
    const extension = writeExtension({ background: { service_worker: "background.js" } }, { "background.js": code });
    await chromium.prepare({ profile, extension, config: null, otherExtensions: [], path: "", version: "", url: "" });
    const read = (name) => readFileSync(join(profile, "pillion-extension", name), "utf8");
    const { version, background } = JSON.parse(read("manifest.json"));
    expect(read(background.service_worker)).toBe(code);
    return { version, worker: background.service_worker };
  };
  const [first, next] = [await prepared("one"), await prepared("two")];
  expect(next.version).not.toBe(first.version);
  expect(next.worker).not.toBe(first.worker);
  expect(await prepared("two")).toEqual(next);
});
