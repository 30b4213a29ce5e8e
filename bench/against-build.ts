import { resolve } from "node:path";
import { browserNames } from "../api/launch/kinds.ts";
import { bin, requestFor } from "../test/harness/bridge.ts";
import { pythonDocs, serveFolder } from "../test/harness/folders.ts";
import { launchedOn } from "../test/harness/offline.ts";
import { cleanUp } from "../test/harness/scratch.ts";
import { page } from "../test/harness/site.ts";
import { keptAlive, race, table } from "./measure.ts";

const form = page("<button onclick='clicks++'>Add</button><input aria-label=Note><script>var clicks = 0</script>");

async function start(browser, program, url) {
  const bridge = await launchedOn(browser, [], { program });
  const send = async (name, input) => JSON.parse(await keptAlive(bridge, requestFor(name, input)));
  const { id: tab } = await send("open_tab", { url });
  const hasChanges = (await keptAlive(bridge, { path: "/openapi.json" })).includes('"changes"');
  return (name, input, acts) => send(name, { tab, ...input, ...(acts && hasChanges && { changes: false }) });
}

/** This build against another, whose built clone `PILLION_OTHER_BUILD` names. */
export async function build() {
  const other = process.env.PILLION_OTHER_BUILD;
  if (!other) return console.log("\nSkipped the part `build`: set PILLION_OTHER_BUILD to another built clone.");
  const rows = [];
  for (const browser of browserNames) {
    const site = await serveFolder(pythonDocs, { "/form": form });
    const theirs = await start(browser, resolve(other, "bin/pillion.js"), `${site.url}/form`);
    const ours = await start(browser, bin, `${site.url}/form`);
    for (const [name, rounds, acts, inputOf] of [
      ["eval", 400, false, () => ({ code: "document.title" })],
      ["click", 60, true, () => ({ selector: "button" })],
      ["fill", 60, true, (round) => ({ selector: "input", value: `note ${round}` })],
      ["navigate", 6, true, (round) => ({ url: `${site.url}/library/json.html?${round}` })],
      ["get_snapshot", 15, false, () => ({ maxChars: 1e7 })],
    ]) {
      const through = (call) => (round) => call(name, inputOf(round), acts);
      const ms = await race({ theirs: through(theirs), ours: through(ours) }, { rounds });
      rows.push([browser, name, ms.theirs, ms.ours, ms.ours / ms.theirs]);
    }
    await cleanUp();
  }
  table("Against another build", ["Browser", "Call", "The other, ms", "This one, ms", "Ratio"], rows);
}
