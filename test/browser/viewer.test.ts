import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { noSuchTab, tabId } from "../../api/contract/tab-id.ts";
import { startBridge } from "../harness/bridge.ts";
import { browserName, inBrowser, pairedUser } from "../harness/browser.ts";
import { fakeBrowser } from "../harness/fake-browser.ts";
import { newReader } from "../harness/reader.ts";
import { scratch, until } from "../harness/scratch.ts";
import { page, startSite } from "../harness/site.ts";

const row = "[role=option]";
const markup = (field) => `</script><!--<img src=x class=planted onerror="document.title='run'">${field}`;

const harOf = (answers) =>
  JSON.stringify({
    log: {
      entries: answers.map((text, n) => ({
        startedDateTime: new Date(1_700_000_000_000 + n).toISOString(),
        request: { method: "GET", url: `https://shop.test/api/item-${n}` },
        response: { status: 200, content: { mimeType: "application/json", text } },
      })),
    },
  });

/** A capture with markup wherever a page or a server can put text. */
async function hostileCapture(bridge) {
  const browser = await fakeBrowser(bridge);
  const { id } = await (await bridge.as(markup("").slice(0, 60))).call("start_capture", { tab: browser.tab });
  const about = (n, path) => ({ request: `r${n}`, url: `https://site.test/${path}` });
  const body = (contentType, data) => ({ data, body: { contentType, size: data.length } });
  const [first, svg, socket] = [about(1, markup("url")), about(2, "logo.svg"), about(3, "socket")];
  browser.feed(
    id,
    { type: "step", url: first.url, action: "click", role: "button", name: markup("step") },
    {
      type: "request",
      ...first,
      method: "POST",
      resourceType: "fetch",
      headers: [`X-A: ${markup("sent")}`],
      ...body("text/plain", markup("payload")),
    },
    { type: "response", ...first, status: 500, statusText: markup("status"), headers: [`X-B: ${markup("got")}`] },
    { type: "response_body", ...first, ...body("text/html", markup("html")) },
    { type: "request", ...svg, method: "GET", resourceType: "image" },
    { type: "response", ...svg, status: 200 },
    { type: "response_body", ...svg, ...body("image/svg+xml", `<svg>${markup("svg")}</svg>`) },
    { type: "request", ...socket, method: "GET", resourceType: "websocket" },
    { type: "websocket", url: socket.url, direction: "received", text: markup("frame") },
    { type: "console", level: "log", text: markup("console") },
    { type: "exception", text: markup("exception"), stack: markup("stack") },
    { type: "gap", lost: 2, reason: markup("gap") },
  );
  await until(async () => (await bridge.call("get_capture", { capture: id })).counts.gaps > 0);
  await bridge.call("stop_capture", { capture: id });
  return id;
}

inBrowser("the viewer", () => {
  let paired;
  let user;
  let reader;
  beforeAll(async () => {
    ({ bridge: paired, user } = await pairedUser());
    reader = await newReader(user, browserName);
  });

  const open = async (bridge, path = "") => {
    await reader.front();
    await reader.go("about:blank");
    await reader.go(`${bridge.url}/#/${path}?code=${(await bridge.call("create_viewer_code")).code}`);
    await reader.sees("Activity", "nav");
  };
  const planted = () => reader.run(() => [document.querySelectorAll(".planted, svg").length, document.title === "run"]);

  test("a user records a bug, sees its cause and patches it, out of the agents' sight", async () => {
    const site = await startSite({
      "/": page(
        `<button onclick="fetch('/api/cart').then((r) => console.log('Cart said', r.status))">Pay</button>`,
        "Shop",
      ),
      "/api/cart": { status: 500, headers: { "content-type": "application/json" }, body: '{"error":"no stock"}' },
    });
    await user.share(`${site.url}/`, "control");
    await open(paired);
    await user.choose("reach", "all");
    const { tabs } = await paired.call("list_tabs");
    expect(tabs.filter(({ url }) => !/^(about|chrome):/.test(url)).map(({ title }) => title)).toEqual(["Shop"]);
    const popup = tabId(tabs[0].browser, (await user.inPopup(() => api.tabs.getCurrent())).id);
    expect((await paired.refusal("close_tab", { tab: popup })).message).toBe(noSuchTab(popup).message);
    expect(await reader.run(() => localStorage.length)).toBe(0);
    await user.choose("reach", "shared");
    await expect.poll(() => reader.texts(".list strong")).toEqual(["Shop"]);
    const shop = tabs.find(({ title }) => title === "Shop").id;
    const pay = () => paired.evaluate(shop, "document.querySelector('button').click()");

    await reader.press("Record");
    await reader.sees("Recording", ".tag");
    await pay();
    await reader.sees("Cart said 500", row);
    await reader.press("Stop recording");
    await reader.sees("Save a report");
    await reader.sees("HTTP error", ".finding");
    await reader.press("Show the request");
    await reader.sees((await paired.requests({ match: "/api/cart" }))[0].id, ".details dd");
    await reader.press("Response", ".details button");
    await reader.sees('"error": "no stock"', ".details");
    await reader.press("Copy as curl");
    await reader.sees("Copied");

    await reader.press("Make a patch");
    await reader.type("[name=status]", "201");
    await reader.press("Add the patch");
    await reader.sees("0 hits");
    await pay();
    await reader.sees("1 hit");
    expect(site.hits("/api/cart")).toHaveLength(1);
    await reader.press("Remove");
    await reader.sees("No patches");
    await reader.press("Activity");
    await reader.sees("Add patch", "li");

    await reader.press("Tabs");
    await reader.press("Why is this page broken?");
    await reader.press("Reload and measure");
    await reader.sees("First byte", ".vitals");
  });

  test.for(["the viewer", "a report"])("markup stays text in %s", async (where) => {
    const bridge = await startBridge();
    const id = await hostileCapture(bridge);
    await open(bridge, "captures");
    await reader.sees("<img src=x", ".list");
    expect(await planted()).toEqual([0, false]);
    await reader.press("", ".list a");
    if (where === "a report") {
      const path = join(scratch(), "bug.html");
      const query = new URLSearchParams({ note: markup("note") });
      writeFileSync(path, (await bridge.send({ path: `/v1/captures/${id}/report?${query}` })).text);
      await bridge.stop();
      await reader.go(pathToFileURL(path).href);
      await reader.sees(markup("note"), ".note");
    }
    for (const field of ["step", "url", "frame", "console", "exception", "gap"]) await reader.sees(markup(field), row);
    await reader.sees(markup("exception"), ".finding");
    for (const [words, pane, ...fields] of [
      ["POST", "Headers", "sent", "got", "status"],
      ["POST", "Payload", "payload"],
      ["POST", "Response", "html"],
      ["logo.svg", "Response", "svg"],
      ["/socket", "Messages", "frame"],
      ["uncaught", "", "stack"],
    ]) {
      await reader.press(words, row);
      if (pane) await reader.press(pane, ".details button");
      for (const field of fields) await reader.sees(markup(field), ".details");
      expect(await planted()).toEqual([0, false]);
    }
    await reader.press("In bodies");
    await reader.type("[type=search]", "payload");
    await reader.sees("2 of 8 rows");
    if (where === "a report") expect(await reader.run(() => performance.getEntriesByType("resource"))).toEqual([]);
  });

  test("a dropped file is read by keyboard at 400 px, kept in the URL, compared and deleted", async () => {
    const bridge = await startBridge();
    const prices = Array.from({ length: 200 }, () => '{"price":1}');
    const { id: working } = await bridge.call("import_capture", { file: harOf(prices) });
    await open(bridge, "captures");
    await reader.resize(400, 700);
    await reader.sees("200 requests");
    const drop = (text) =>
      reader.run((content) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([content], "bug.har"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
      }, text);
    await drop("Not a HAR");
    await reader.sees("HAR", "[role=alert]");
    await drop(harOf(prices.with(199, '{"price":null}')));
    await reader.sees("200 rows");
    expect(await reader.run(() => document.querySelector("main").scrollWidth)).toBeLessThanOrEqual(400);
    await reader.run(() => document.querySelector("[role=listbox]").focus());
    await reader.key("End");
    await reader.sees("item-199", ".details");
    await reader.key("Escape");
    for (const key of "/m-77") await reader.key(key);
    await reader.sees("1 of 200 rows");
    await reader.resize(1280, 800);
    await expect.poll(() => reader.run(() => location.hash)).toMatch(/^#\/captures\/\w+\?find=m-77$/);
    const address = await reader.run(() => location.href);
    await reader.go("about:blank");
    await reader.go(address);
    await reader.sees("1 of 200 rows");

    await reader.press("Compare", ".title a");
    await reader.sees("Choose two captures");
    await reader.go(`${await reader.run(() => location.href)}&working=${working}`);
    await reader.sees("price", ".difference");
    expect(await reader.texts(".side pre")).toEqual(["1", "null"]);

    await reader.press("Captures");
    await reader.press("Delete");
    await reader.press("Cancel");
    await reader.press("Delete");
    expect((await bridge.call("list_captures")).total).toBe(2);
    await reader.press("Delete it");
    await expect.poll(() => reader.texts(".list li")).toHaveLength(1);
  });

  test("a visitor signs in and pairs, and loses nothing when the bridge restarts", async () => {
    const bridge = await startBridge();
    const signIn = async (token) => {
      await reader.type("[name=token]", token);
      await reader.key("Enter");
    };
    await reader.front();
    await reader.go(`${bridge.url}/`);
    await reader.sees("See why a page is broken");
    expect((await bridge.call("list_activity")).activity).toEqual([]);
    await signIn("wrong");
    await reader.sees("not this bridge's session token");
    await signIn(bridge.token);
    await reader.sees("No browser is connected");
    await fakeBrowser(bridge, { tabs: () => ({ tabs: [], hidden: 0 }) });
    await reader.sees("No tab is shared");

    await bridge.call("import_capture", { file: harOf(['{"price":1}']) });
    await reader.press("Captures");
    await reader.press("", ".list a");
    // The diagnosis moves the filter when it arrives.
    await reader.sees("Nothing was found");
    await reader.type("[type=search]", "item");
    await bridge.stop();
    await reader.press("item-0", row);
    await reader.sees("The bridge does not answer");
    const restarted = await startBridge({ home: bridge.home, port: bridge.port });
    await reader.press("Response", ".details button");
    await reader.sees("Sign in again");
    await signIn(restarted.token);
    await reader.sees('"price": 1', ".details");
    expect(await reader.run(() => document.querySelector("[type=search]").value)).toBe("item");
  });
});
