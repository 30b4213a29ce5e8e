import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { remote } from "./remote.ts";
import { until } from "./scratch.ts";

/** An unpacked extension's id is a hash of its folder. */
const idOf = (folder) =>
  createHash("sha256")
    .update(folder)
    .digest("hex")
    .slice(0, 32)
    .replace(/./g, (digit) => String.fromCharCode(97 + Number.parseInt(digit, 16)));

export const remoteChromium = {
  prefs: {},
  args: ["--remote-debugging-port=0"],
  address: (output) => /DevTools listening on (\S+)/.exec(output)?.[1],

  hooks: async () => {
    const answers = await Promise.allSettled(
      (await api.tabs.query({})).map(({ id }) =>
        api.debugger.sendCommand({ tabId: id }, "Runtime.evaluate", { expression: "0" }),
      ),
    );
    const alarms = await api.alarms.getAll();
    return [
      ...answers.filter(({ status }) => status === "fulfilled").map(() => "debugger"),
      ...alarms.map(({ name }) => name),
    ];
  },

  async openPopup(address, { profile }) {
    const send = await remote(address);
    const origin = `chrome-extension://${idOf(join(profile, "pillion-extension"))}`;
    const worker = readdirSync(join(profile, "pillion-extension")).find((name) => name.startsWith("background"));
    const targetAt = (url) =>
      until(async () => (await send("Target.getTargets")).targetInfos.find((target) => target.url === url), url);
    const enter = async ({ targetId }) => (await send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
    await targetAt(`${origin}/${worker}`);
    const target = await send("Target.createTarget", { url: "about:blank" });
    const session = await enter(target);
    await send("Page.navigate", { url: `${origin}/popup.html` }, session);
    const evaluateIn = async (where, expression) => {
      const { result, exceptionDetails } = await send(
        "Runtime.evaluate",
        { expression, awaitPromise: true, userGesture: true },
        where,
      );
      if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
      return result.value;
    };
    await until(() => evaluateIn(session, "document.readyState === 'complete' && document.title === 'pillion'"));
    let alerting;
    return {
      send,
      evaluate: (expression) => evaluateIn(session, expression),
      async click(x, y, times) {
        for (let clickCount = 1; clickCount <= times; clickCount++)
          for (const type of ["mousePressed", "mouseReleased"])
            await send("Input.dispatchMouseEvent", { type, x, y, button: "left", clickCount }, session);
      },
      async key(key) {
        const pressed = { key, windowsVirtualKeyCode: { Enter: 13, Tab: 9, ArrowRight: 39 }[key] };
        await send(
          "Input.dispatchKeyEvent",
          { type: "keyDown", ...pressed, text: key === "Enter" ? "\r" : "" },
          session,
        );
        await send("Input.dispatchKeyEvent", { type: "keyUp", ...pressed }, session);
      },
      async clickIn(pageUrl, x, y) {
        const page = await enter(await targetAt(pageUrl));
        for (const type of ["mousePressed", "mouseReleased"])
          await send("Input.dispatchMouseEvent", { type, x, y, button: "left", clickCount: 1 }, page);
      },
      pictureOf: async (pageUrl) =>
        Buffer.from((await send("Page.captureScreenshot", {}, await enter(await targetAt(pageUrl)))).data, "base64"),
      crash: async (pageUrl) => void send("Page.crash", {}, await enter(await targetAt(pageUrl))).catch(() => {}),
      quit: () => send("Browser.close").catch(() => {}),
      close: () => send("Target.closeTarget", target),
      openBrowserPage: () => send("Target.createTarget", { url: "chrome://version" }),
      async showAlert(pageUrl) {
        alerting = await enter(await targetAt(pageUrl));
        await send("Page.enable", {}, alerting);
        const opened = send.event("Page.javascriptDialogOpening");
        await evaluateIn(alerting, "setTimeout(() => alert('Hello'))");
        await opened;
      },
      answerDialog: () => send("Page.handleJavaScriptDialog", { accept: true }, alerting),
      endServiceWorker: async () =>
        send("Target.closeTarget", { targetId: (await targetAt(`${origin}/${worker}`)).targetId }),
    };
  },
};
