import { deepStrictEqual, ok } from "node:assert";
import { browserNames } from "../api/launch/kinds.ts";
import { openApp } from "../test/harness/apps.ts";
import { launchedOn } from "../test/harness/offline.ts";
import { cleanUp } from "../test/harness/scratch.ts";
import { startSite } from "../test/harness/site.ts";
import { account, findGitea, startGitea } from "./gitea.ts";
import { keptAlive, table } from "./measure.ts";

/** Calls MCP tools on one tab, and keeps their answers. */
function agentIn(bridge, tab) {
  const answers = [];
  async function call(name, input = {}) {
    const params = { name, arguments: { tab, ...input } };
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params });
    const { result, error } = JSON.parse(await keptAlive(bridge, { method: "POST", path: "/mcp", body }));
    ok(result && !result.isError, JSON.stringify(result ?? error));
    answers.push(result.content[0].text);
    return answers.at(-1);
  }
  const refOf = (start) =>
    answers
      .flatMap((answer) => answer.split("\n"))
      .findLast((line) => line.includes(start))
      ?.match(/@(\w+)$/)?.[1];
  return { call, refOf, cost: () => [answers.length, answers.join("").length] };
}

async function fileIssue(bridge, program) {
  const { url, api } = await startGitea(program);
  const tab = await bridge.open(`${url}/user/login`);
  const fields = [
    { selector: "#user_name", value: account.username },
    { selector: "#password", value: account.password },
  ];
  await bridge.call("fill", { tab, fields, submit: true });
  await bridge.call("wait", { tab, text: "ada/shop" });

  const { call, refOf, cost } = agentIn(bridge, tab);
  const form = {
    'textbox "Title"': "Cart is empty",
    'textbox "Leave a comment"': "Since today.",
    'combobox "Labels"': "bug",
  };
  const button = 'button "Create Issue"';
  await call("navigate", { url: `${url}/ada/shop/issues/new` });
  if (![...Object.keys(form), button].every(refOf)) await call("get_snapshot", { interactive: true });
  await call("fill", { fields: Object.entries(form).map(([start, value]) => ({ ref: refOf(start), value })) });
  await call("click", { ref: refOf(button) });
  const filed = (await api("/repos/ada/shop/issues")).map(({ title, body, labels }) => [
    title,
    body,
    ...labels.map(({ name }) => name),
  ]);
  deepStrictEqual(filed, [Object.values(form)]);
  return cost();
}

async function readGrid(bridge) {
  const rows = Array.from({ length: 200 }, (_, n) => ({ name: `name ${n}`, city: `city ${n}`, qty: (n * 37) % 211 }));
  const source = `import { AllCommunityModule, createGrid, ModuleRegistry } from "ag-grid-community";
    ModuleRegistry.registerModules([AllCommunityModule]);
    createGrid(app, { columnDefs: ["name", "city", "qty"].map((field) => ({ field })), rowData: ${JSON.stringify(rows)} });`;
  const { tab } = await openApp(bridge, await startSite(), source, `<div id=app style="height: 400px"></div>`);
  const { call, cost } = agentIn(bridge, tab);
  const read = (await call("read_table", { all: true }))
    .split("\n")
    .flatMap((line) => line.match(/name \d+|city \d+|\d+/g)?.join() ?? []);
  const data = rows.map((row) => Object.values(row).join());
  deepStrictEqual(
    read.filter((line) => line.startsWith("name")),
    data,
  );
  return [...cost(), cost()[1] / data.join("\n").length];
}

export async function tasks() {
  const program = findGitea();
  if (!program) console.log("Filing an issue is skipped: put `gitea` on PATH, or name the program in GITEA.");
  const lines = [];
  for (const browser of browserNames) {
    const bridge = await launchedOn(browser);
    if (program) lines.push(["File a labelled issue in Gitea", browser, ...(await fileIssue(bridge, program)), ""]);
    lines.push(["Read AG Grid's 200 rows", browser, ...(await readGrid(bridge))]);
    await cleanUp();
  }
  table("Whole tasks", ["Task", "Browser", "Calls", "Characters", "Characters ÷ data"], lines);
}
