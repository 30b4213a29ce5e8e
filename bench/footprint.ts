import { strictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { browserNames } from "../api/launch/kinds.ts";
import { bin, requestFor, run } from "../test/harness/bridge.ts";
import { launchedOn } from "../test/harness/offline.ts";
import { cleanUp } from "../test/harness/scratch.ts";
import { page, startSite } from "../test/harness/site.ts";
import { fill } from "./diagnosis.ts";
import { keptAlive, race, table } from "./measure.ts";

/** Linux's own account of a process, in MB: `VmRSS` now, or `VmHWM` at its most. */
export const memory = ({ serving }, name) =>
  (Number(new RegExp(`${name}:\\s*(\\d+)`).exec(readFileSync(`/proc/${serving.child.pid}/status`, "utf8"))[1]) * 1024) /
  1e6;

export async function footprint() {
  const bridge = await launchedOn("chromium");
  // Extra certificates would add the same delay to both, and flatter the ratio.
  const node =
    (...args) =>
    async () =>
      strictEqual(
        (
          await run(process.execPath, args, { env: { PILLION_HOME: bridge.home, NODE_EXTRA_CA_CERTS: undefined } })
            .ended
        ).code,
        0,
      );
  const ms = await race(
    {
      empty: node("-e", "0"),
      bare: node("-e", `http.get("${bridge.url}/health", { agent: false }, (answer) => answer.pipe(process.stdout))`),
      tabs: node(bin, "tabs"),
    },
    { rounds: 40 },
  );
  table(
    "Starting the command line",
    ["`node -e 0`, ms", "A bare `node:http` request, ms", "`pillion tabs`, ms", "Ratio"],
    [[ms.empty, ms.bare, ms.tabs, ms.tabs / ms.empty]],
  );

  const idle = memory(bridge, "VmRSS");
  const id = await fill(bridge, 1_000_000);
  const takingIn = memory(bridge, "VmHWM");
  await bridge.call("diagnose_capture", { capture: id });
  table(
    "The bridge's memory, in MB",
    ["Idle", "At most, taking in a million events", "At most, then diagnosing them"],
    [[idle, takingIn, memory(bridge, "VmHWM")]],
  );
  await cleanUp();
}

export async function scaling() {
  const rows = [];
  const tableOf = (count) => page(`<table>${"<tr><td>Item<td><a href=#>Open</a>".repeat(count / 4)}</table>`);
  for (const browser of browserNames) {
    const site = await startSite({ "/few": tableOf(5_000), "/many": tableOf(50_000) });
    const bridge = await launchedOn(browser);
    const snapshotOf = async (path) => {
      const call = requestFor("get_snapshot", { tab: await bridge.open(site.url + path), maxChars: 5e7 });
      return () => keptAlive(bridge, call);
    };
    const ms = await race({ few: await snapshotOf("/few"), many: await snapshotOf("/many") }, { rounds: 9 });
    rows.push([browser, ms.few, ms.many, ms.many / ms.few]);
    await cleanUp();
  }
  table("Snapshots of growing pages", ["Browser", "5,000 elements, ms", "50,000 elements, ms", "Ratio"], rows);
}
