import Ajv from "ajv";
import harSchemas from "har-schema";
import { beforeAll, beforeEach, expect, test } from "vitest";
import { WebSocketServer } from "ws";
import { bin, run } from "../harness/bridge.ts";
import { closeTabsAfterEach, inBrowser, launched } from "../harness/browser.ts";
import { until } from "../harness/scratch.ts";
import { deadUrl, page, startSite } from "../harness/site.ts";

inBrowser("getting data out", () => {
  let bridge;
  let site;
  let tab;
  beforeAll(async () => {
    site = await startSite({
      "/": page(""),
      "/echo.json": (_, __, body) => ({ headers: { "set-cookie": "sid=hush" }, body }),
      "/feed": (_, response) =>
        void response
          .writeHead(200, { "content-type": "text/event-stream" })
          .write('event: price\ndata: {"eur":1,\ndata: "token":"hush"}\n\n'),
    });
    new WebSocketServer({ server: site.server }).on("connection", (socket) =>
      socket.on("message", (data, binary) => socket.send(data, { binary })),
    );
    bridge = await launched();
  });
  closeTabsAfterEach(() => bridge);
  beforeEach(async () => {
    tab = await bridge.open(site.url);
  });

  test("socket frames and server-sent events are captured and redacted", async () => {
    await bridge.call("start_capture", { tab });
    await bridge.evaluate(
      tab,
      `
      const next = (target, type) => new Promise((done) => target.addEventListener(type, done, { once: true }));
      const socket = new WebSocket("ws://" + location.host + "/live");
      await next(socket, "open");
      for (const data of ['{"password":"hush"}', new Uint8Array([1, 2, 3])]) { socket.send(data); await next(socket, "message") }
      window.source = new EventSource("/feed?source");
      await next(source, "price");
      await (await fetch("/feed?fetch")).body.getReader().read()`,
    );
    const shown = async (type) =>
      (await bridge.events({ type })).map(({ direction, name, text }) => `${direction ?? name} ${text}`);
    await expect
      .poll(() => shown("websocket"))
      .toEqual(['sent {"password":"[redacted]"}', 'received {"password":"[redacted]"}', "sent AQID", "received AQID"]);
    await expect.poll(() => shown("server_event")).toEqual(Array(2).fill('price {"eur":1,\n"token":"[redacted]"}'));
    expect(await bridge.requests({ match: "/live" })).toMatchObject([{ type: "websocket", status: 101 }]);
    await bridge.call("stop_capture", { capture: "latest" });
  });

  test("the HAR is valid and redacted, and --as-curl repeats a request whatever it holds", async () => {
    const body = 'it\'s $(touch pwned) `x` "é"\n@line';
    await bridge.call("start_capture", { tab, reload: true });
    await bridge.evaluate(
      tab,
      `
      await (await fetch("/echo.json?q={a|b}&x=%&token=hush", { method: "POST", headers: { "x-odd": "'; echo '" }, body: ${JSON.stringify(body)} })).text();
      await fetch("${await deadUrl()}").catch(() => {})`,
    );
    await bridge.call("stop_capture", { capture: "latest" });
    const { stdout } = await bridge.cli("har");
    const ajv = new Ajv({ schemas: Object.values(harSchemas), validateSchema: false });
    expect([ajv.validate("har.json", JSON.parse(stdout)), ajv.errors]).toEqual([true, null]);
    // An entry is written once its body has been read from the browser, which can be after a later request has failed.
    expect(
      JSON.parse(stdout)
        .log.entries.map(({ response }) => [response.status, response.content.text])
        .sort(),
    ).toEqual([
      [0, undefined],
      [200, page("")],
      [200, body],
    ]);
    expect(stdout).not.toContain("hush");

    expect((await run("sh", ["-c", (await bridge.cli("body", "echo.json", "--as-curl")).stdout]).ended).stdout).toBe(
      body,
    );
    expect(site.seen.at(-1)).toMatchObject({ method: "POST", headers: { "x-odd": "'; echo '" } });
  });

  test("log --follow prints events as they come, and ends with the capture", async () => {
    await bridge.call("start_capture", { tab });
    await bridge.evaluate(tab, "console.log('one')");
    const following = run(process.execPath, [bin, "log", "--follow"], { env: { PILLION_HOME: bridge.home } });
    await until(() => following.stdout);
    await bridge.evaluate(tab, "console.log('two')");
    await until(() => following.stdout.includes("two"));
    await bridge.call("stop_capture", { capture: "latest" });
    expect(await following.ended).toMatchObject({ code: 0, stdout: "1 console log one\n2 console log two\n" });
    const resumed = await bridge.send({ path: "/v1/captures/latest/stream", headers: { "last-event-id": "1" } });
    expect(resumed.text).toMatch(/^: open\n\nid: 2\ndata: {.*"two".*}\n\nevent: end\n/);
  });
});
