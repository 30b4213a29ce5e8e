import { expect, test } from "vitest";
import { startBridge } from "../harness/bridge.ts";
import { fakeBrowser } from "../harness/fake-browser.ts";
import { overHttp } from "../harness/mcp.ts";

test("a rarer tool is named by more_tools, which describes it and runs it", async () => {
  const bridge = await startBridge();
  const error = { code: "element_not_found", message: "Nothing matches.", hint: "Look again." };
  const browser = await fakeBrowser(bridge, { explain: () => ({ error }) });
  const { client, use, says } = await overHttp(bridge);

  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).not.toContain("explain");
  expect(tools.at(-1)).toMatchObject({ name: "more_tools", description: expect.stringContaining("explain (why") });
  const { inputSchema } = JSON.parse(await says("more_tools", { tool: "explain" }));
  expect(inputSchema.properties.selector.description).toContain("CSS selector");

  expect(await says("more_tools", { tool: "explain", input: { selector: "#buy" } })).toContain("Nothing matches.");
  expect(browser.calls.at(-1)).toMatchObject({ name: "explain", input: { tab: browser.tab, selector: "#buy" } });

  for (const [input, words] of [
    [{ tool: "stop_bridge", input: {} }, "no such tool"],
    [{ tool: "explain", selector: "#buy" }, "`input`"],
  ])
    expect(await use("more_tools", input)).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining(words) }],
    });
});
