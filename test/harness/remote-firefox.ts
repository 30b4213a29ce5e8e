import { remote } from "./remote.ts";
import { until } from "./scratch.ts";

const uuid = "11111111-2222-4333-8444-555555555555";

export const remoteFirefox = {
  prefs: {
    "extensions.webextensions.uuids": JSON.stringify({ "pillion@pillion.invalid": uuid }),
    "remote.prefs.recommended": false,
  },
  args: ["--remote-debugging-port", "0", "--remote-allow-system-access"],
  address: (output) => /WebDriver BiDi listening on (\S+)/.exec(output)?.[1],

  hooks: async () => (await api.scripting.getRegisteredContentScripts()).map(({ id }) => id),

  async openPopup(address) {
    const send = await remote(`${address}/session`);
    await send("session.new", { capabilities: { alwaysMatch: { unhandledPromptBehavior: "ignore" } } });
    const { context } = await send("browsingContext.create", { type: "tab" });
    const url = `moz-extension://${uuid}/popup.html`;
    await until(() => send("browsingContext.navigate", { context, url, wait: "complete" }).catch(() => {}));
    const evaluateIn = async (target, expression) => {
      const answer = await send("script.evaluate", {
        expression,
        target: { context: target },
        awaitPromise: true,
        userActivation: true,
      });
      if (answer.type !== "success") throw new Error(answer.exceptionDetails.text);
      return answer.result.value;
    };
    const contextOf = async (pageUrl) =>
      (await send("browsingContext.getTree")).contexts.find((each) => each.url === pageUrl).context;
    return {
      send,
      evaluate: (expression) => evaluateIn(context, expression),
      evaluateIn,
      screenshot: async () =>
        Buffer.from((await send("browsingContext.captureScreenshot", { context, origin: "document" })).data, "base64"),
      async click(x, y, times) {
        const press = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));
        const actions = [{ type: "pointerMove", x, y }, ...Array(times).fill(press).flat()];
        await send("input.performActions", { context, actions: [{ type: "pointer", id: "user", actions }] });
        // Otherwise the next click at the same point would count as part of this one.
        await send("input.releaseActions", { context });
      },
      async key(key) {
        const value = { Enter: "\uE006", Tab: "\uE004", ArrowRight: "\uE014" }[key];
        const actions = ["keyDown", "keyUp"].map((type) => ({ type, value }));
        await send("input.performActions", { context, actions: [{ type: "key", id: "keys", actions }] });
      },
      async clickIn(pageUrl, x, y) {
        const actions = [
          { type: "pointerMove", x, y },
          { type: "pointerDown", button: 0 },
          { type: "pointerUp", button: 0 },
        ];
        await send("input.performActions", {
          context: await contextOf(pageUrl),
          actions: [{ type: "pointer", id: "user", actions }],
        });
      },
      pictureOf: async (pageUrl) =>
        Buffer.from(
          (await send("browsingContext.captureScreenshot", { context: await contextOf(pageUrl) })).data,
          "base64",
        ),
      async crash(pageUrl) {
        const [chrome] = (await send("browsingContext.getTree", { "moz:scope": "chrome" })).contexts;
        const pid = `gBrowser.browsers.find((each) => each.currentURI.spec === "${pageUrl}").browsingContext.currentWindowGlobal.osPid`;
        process.kill(await evaluateIn(chrome.context, pid), "SIGKILL");
      },
      quit: () => send("browser.close").catch(() => {}),
      close: () => send("browsingContext.close", { context }),
      async openBrowserPage() {
        const tab = await send("browsingContext.create", { type: "tab" });
        await send("browsingContext.navigate", { context: tab.context, url: "about:license" });
      },
      async showAlert(pageUrl) {
        await send("session.subscribe", { events: ["browsingContext.userPromptOpened"] });
        const opened = send.event("browsingContext.userPromptOpened");
        await evaluateIn(await contextOf(pageUrl), "setTimeout(() => alert('Hello'))");
        await opened;
      },
      answerDialog: async (pageUrl) => send("browsingContext.handleUserPrompt", { context: await contextOf(pageUrl) }),
    };
  },
};
