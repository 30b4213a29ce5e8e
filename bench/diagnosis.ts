import { strictEqual } from "node:assert";
import { readFile, utimes } from "node:fs/promises";
import { join } from "node:path";
import { startBridge } from "../test/harness/bridge.ts";
import { fakeBrowser } from "../test/harness/fake-browser.ts";
import { cleanUp } from "../test/harness/scratch.ts";
import { keptAlive, race, table } from "./measure.ts";

const headers = Array.from({ length: 8 }, (_, n) => `x-header-${n}: a value of an ordinary length`);

/** Feeds a capture this many events, as a busy page would make them. One request in a hundred is blocked. */
export async function fill(bridge, events) {
  const browser = await fakeBrowser(bridge);
  const { id } = await bridge.call("start_capture", { tab: browser.tab });
  for (let from = 0; from < events / 4; from += 125) {
    const batch = Array.from({ length: 125 }, (_, n) => {
      const about = { request: `r${from + n + 1}`, url: `http://site.test/items/${from + n}` };
      const blocked = {
        type: "loading_failed",
        resourceType: "fetch",
        error: "blocked",
        cause: "blocked_by_extension",
      };
      return [
        { type: "request", ...about, method: "GET", resourceType: "fetch", headers },
        { type: "response", ...about, status: 200, headers },
        { ...about, ...((from + n) % 100 ? { type: "response_body_unavailable", reason: "not kept" } : blocked) },
        { type: "console", level: "log", text: `item ${from + n} is ready` },
      ];
    });
    browser.feed(id, ...batch.flat());
    await bridge.call("status");
  }
  strictEqual((await bridge.call("stop_capture", { capture: id })).counts.events, events);
  return id;
}

export async function diagnosis() {
  const bridge = await startBridge();
  const id = await fill(bridge, 100_000);
  const log = join(bridge.home, "captures", id, "events.jsonl");
  const ms = await race(
    {
      async bare() {
        for (const line of (await readFile(log, "utf8")).split("\n")) if (line) JSON.parse(line);
      },
      async pillion() {
        // A touched log is indexed afresh, so every round times a first diagnosis.
        await utimes(log, new Date(), new Date());
        strictEqual(
          JSON.parse(await keptAlive(bridge, { path: `/v1/captures/${id}/diagnosis` })).findings[0].count,
          250,
        );
      },
    },
    { rounds: 15 },
  );
  table(
    "Diagnosing 100,000 events",
    ["Bare read and parse, ms", "pillion, ms", "Ratio"],
    [[ms.bare, ms.pillion, ms.pillion / ms.bare]],
  );
  await cleanUp();
}
