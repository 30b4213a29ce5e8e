import { ok } from "node:assert";
import { browserNames } from "../api/launch/kinds.ts";
import { requestFor } from "../test/harness/bridge.ts";
import { launchedOn } from "../test/harness/offline.ts";
import { cleanUp } from "../test/harness/scratch.ts";
import { page, startSite } from "../test/harness/site.ts";
import { keptAlive, race, table } from "./measure.ts";

const controls = `<p><button id=add onclick="count.textContent++">Add</button><b id=count>0</b><input id=field></p>`;
const rows = (count) => "<p><a href=#>A link</a> and <b>some</b> <i>words</i> <u>more</u></p>".repeat(count);
const pages = {
  "Usual (500 elements)": controls + rows(100),
  "Huge (50,000 elements)": controls + rows(10_000),
  "Restless (100 lines a frame)": `${controls + rows(100)}<div id=feed></div>
    <script>(function tick(time) { feed.innerHTML = ("<p>" + time).repeat(100); requestAnimationFrame(tick) })()</script>`,
};

export async function changes() {
  const lines = [];
  for (const browser of browserNames) {
    const site = await startSite();
    const bridge = await launchedOn(browser);
    for (const [title, html] of Object.entries(pages)) {
      site.routes["/"] = page(html);
      const tab = await bridge.open(site.url);
      let longest = 0;
      const act = (name, input) => async () => {
        const answer = JSON.parse(await keptAlive(bridge, requestFor(name, { tab, ...input() })));
        ok("changes" in answer === input().changes);
        longest = Math.max(longest, answer.changes?.length ?? 0);
      };
      let fills = 0;
      const click = (changes) => act("click", () => ({ selector: "#add", changes }));
      const fill = (changes) => act("fill", () => ({ selector: "#field", value: `text ${fills++}`, changes }));
      const ms = await race({ a: click(false), b: click(true), c: fill(false), d: fill(true) }, { rounds: 15 });
      lines.push([title, browser, ...Object.values(ms), longest]);
      await bridge.call("close_tab", { tab });
    }
    await cleanUp();
  }
  const head = ["Page", "Browser", "Click, ms", "With changes", "Fill, ms", "With changes", "Longest, characters"];
  table("What an action's changes cost", head, lines);
}
