import { chmodSync } from "node:fs";
import { resolve } from "node:path";
import { startBrowser } from "../api/launch/start-browser.ts";
import { bin as pillionBin, requestFor, run } from "../test/harness/bridge.ts";
import { overStdio } from "../test/harness/mcp.ts";
import { launchedOn, offlineBrowser } from "../test/harness/offline.ts";
import { atEnd, scratch, until } from "../test/harness/scratch.ts";
import { keptAlive } from "./measure.ts";

const bin = (name) => resolve("bench/node_modules/.bin", name);

/** A headless Chromium with no extension, started as pillion starts its own. */
export function plainChromium(...flags) {
  const quiet = ["--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
  const root = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const browser = startBrowser(offlineBrowser("chromium"), [
    `--user-data-dir=${scratch()}`,
    "--headless=new",
    "--window-size=1280,900",
    ...quiet,
    ...root,
    ...flags,
  ]);
  atEnd(browser.stop);
  return browser;
}

async function debuggingPort(...flags) {
  const browser = plainChromium("--remote-debugging-port=0", ...flags, "about:blank");
  let output = "";
  browser.child.stderr.on("data", (text) => (output += text));
  return until(() => /DevTools listening on ws:\/\/127.0.0.1:(\d+)/.exec(output)?.[1]);
}

async function tools(command, args, env = {}) {
  const { client } = await overStdio({
    command,
    args,
    env: { PATH: process.env.PATH, HOME: scratch(), ...env },
    cwd: scratch(),
  });
  return async (name, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input }, undefined, { timeout: 300_000 });
    const text = content.map((part) => part.text ?? part.mimeType).join("\n");
    if (isError) throw new Error(`${name}: ${text}`);
    return text;
  };
}

export async function devtoolsMcp(...browserFlags) {
  const flags = [
    "--browserUrl",
    `http://127.0.0.1:${await debuggingPort(...browserFlags)}`,
    "--no-usage-statistics",
    "--no-performance-crux",
  ];
  const use = await tools(bin("chrome-devtools-mcp"), flags, { CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1" });
  const pageId = Number(/^(\d+):/m.exec(await use("list_pages"))[1]);
  return { use, pageId };
}

export const pillionMcp = ({ home }) => tools(process.execPath, [pillionBin, "mcp"], { PILLION_HOME: home });

async function oneShot(command, args, env) {
  const { code, stdout, stderr } = await run(command, args, { env }).ended;
  if (code !== 0) throw new Error(stdout + stderr);
  return stdout;
}

const refIn = (snapshot, name, pattern) =>
  pattern.exec(snapshot.split("\n").find((line) => line.includes(`"${name}"`) && /button|textbox/.test(line)))[1];

/** Each gives the same verbs. `refs` reads the form page's two controls from the tool's own snapshot. */
export const contenders = {
  async "Playwright MCP"() {
    const tuning = ["--timeout-settle", "0", "--snapshot-mode", "none", "--codegen", "none"];
    const use = await tools(bin("playwright-mcp"), [
      "--cdp-endpoint",
      `http://127.0.0.1:${await debuggingPort()}`,
      ...tuning,
    ]);
    return {
      navigate: (url) => use("browser_navigate", { url }),
      evaluate: (code) => use("browser_evaluate", { function: `() => ${code}` }),
      snapshot: () => use("browser_snapshot"),
      ref: (snapshot, name) => refIn(snapshot, name, /ref=(\w+)/),
      click: (target) => use("browser_click", { target }),
      fill: (target, text) => use("browser_type", { target, text }),
      screenshot: () => use("browser_take_screenshot", { type: "png" }),
    };
  },

  async "chrome-devtools-mcp"() {
    const { use, pageId } = await devtoolsMcp();
    return {
      navigate: (url) => use("navigate_page", { pageId, type: "url", url }),
      evaluate: (code) => use("evaluate_script", { pageId, function: `() => ${code}`, waitForStableDom: false }),
      snapshot: () => use("take_snapshot", { pageId }),
      ref: (snapshot, name) => refIn(snapshot, name, /uid=(\S+)/),
      click: (uid) => use("click", { pageId, uid }),
      fill: (uid, value) => use("fill", { pageId, uid, value }),
      screenshot: () => use("take_screenshot", { pageId }),
    };
  },

  async "agent-browser"() {
    const program = resolve(`bench/node_modules/agent-browser/bin/agent-browser-${process.platform}-${process.arch}`);
    chmodSync(program, 0o755);
    const env = { HOME: scratch(), AGENT_BROWSER_CDP: await debuggingPort(), AGENT_BROWSER_NO_VERSION_CHECK: "1" };
    const command = (...args) => oneShot(program, args, env);
    await command("open", "about:blank");
    atEnd(() => command("close").catch(() => {}));
    const use = await tools(program, ["mcp"], env);
    return {
      navigate: (url) => use("agent_browser_open", { url }),
      evaluate: (script) => use("agent_browser_eval", { script }),
      snapshot: () => use("agent_browser_snapshot", { interactive: false }),
      // Its command line gives the shortest form, with no wrapping.
      text: (interactive) => command("snapshot", ...(interactive ? ["-i"] : [])),
      ref: (snapshot, name) => `@${refIn(snapshot, name, /ref=(\w+)/)}`,
      click: (selector) => use("agent_browser_click", { selector }),
      fill: (selector, text) => use("agent_browser_fill", { selector, text }),
      screenshot: () => use("agent_browser_screenshot", {}),
      once: {
        evaluate: (code) => command("eval", code),
        click: (ref) => command("click", ref),
        fill: (ref, text) => command("fill", ref, text),
      },
    };
  },

  pillion: () => pillionOn("chromium"),
  async "pillion over MCP"() {
    const bridge = await launchedOn("chromium");
    const { id: tab } = await bridge.call("get_tab", { tab: "active" });
    const call = await pillionMcp(bridge);
    const use = (name, input) => call(name, { tab, ...input });
    return {
      navigate: (url) => use("navigate", { url }),
      evaluate: (code) => use("eval", { code }),
      snapshot: () => use("get_snapshot", { maxChars: 5e7 }),
      ref: (outline, name) => refIn(outline, name, /@(\w+)/),
      click: (ref) => use("click", { ref }),
      fill: (ref, value) => use("fill", { ref, value }),
      screenshot: () => use("get_screenshot"),
    };
  },
  "pillion on Firefox": () => pillionOn("firefox"),
};

async function pillionOn(browser) {
  const bridge = await launchedOn(browser);
  const { id: tab } = await bridge.call("get_tab", { tab: "active" });
  const use = (name, input) => keptAlive(bridge, requestFor(name, { tab, ...input }));
  const curl = (name, input) => {
    const { path, body } = requestFor(name, { tab, ...input });
    return oneShot("curl", [
      "-sS",
      "--fail-with-body",
      "-H",
      `Authorization: Bearer ${bridge.token}`,
      bridge.url + path,
      "-d",
      body,
    ]);
  };
  const verbs = (send) => ({
    evaluate: (code) => send("eval", { code }),
    click: (ref) => send("click", { ref }),
    fill: (ref, value) => send("fill", { ref, value }),
  });
  const snapshot = async (interactive = false) =>
    JSON.parse(await use("get_snapshot", { interactive, maxChars: 5e7 })).snapshot;
  return {
    ...{ ...verbs(use), once: verbs(curl), snapshot: () => snapshot(), text: snapshot },
    navigate: (url) => use("navigate", { url }),
    ref: (outline, name) => refIn(outline, name, /@(\w+)/),
    screenshot: () => use("get_screenshot"),
  };
}
