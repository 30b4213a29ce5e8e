import { until } from "./scratch.ts";

const keys = { Enter: [13, "\uE006"], Escape: [27, "\uE00C"], End: [35, "\uE010"], ArrowDown: [40, "\uE015"] };

const tabs = {
  async chromium(send) {
    const { targetId } = await send("Target.createTarget", { url: "about:blank" });
    const { sessionId } = await send("Target.attachToTarget", { targetId, flatten: true });
    const tell = (method, params) => send(method, params, sessionId);
    return {
      tell,
      go: (url) => tell("Page.navigate", { url }),
      front: () => tell("Page.bringToFront"),
      resize: (width, height) =>
        tell("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: false }),
      async evaluate(expression) {
        const { result, exceptionDetails } = await tell("Runtime.evaluate", { expression, awaitPromise: true });
        if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
        return result.value;
      },
      async click(x, y) {
        for (const type of ["mousePressed", "mouseReleased"])
          await tell("Input.dispatchMouseEvent", { type, x, y, button: "left", clickCount: 1 });
      },
      async key(key) {
        const pressed = { key, windowsVirtualKeyCode: keys[key]?.[0] };
        await tell("Input.dispatchKeyEvent", {
          type: "keyDown",
          ...pressed,
          text: { Enter: "\r" }[key] ?? (keys[key] ? "" : key),
        });
        await tell("Input.dispatchKeyEvent", { type: "keyUp", ...pressed });
      },
    };
  },
  async firefox(send) {
    const { context } = await send("browsingContext.create", { type: "tab" });
    const perform = (type, actions) =>
      send("input.performActions", { context, actions: [{ type, id: type, actions }] });
    return {
      go: (url) => send("browsingContext.navigate", { context, url, wait: "complete" }),
      front: () => send("browsingContext.activate", { context }),
      resize: (width, height) => send("browsingContext.setViewport", { context, viewport: { width, height } }),
      async evaluate(expression) {
        const answer = await send("script.evaluate", { expression, target: { context }, awaitPromise: true });
        if (answer.type !== "success") throw new Error(answer.exceptionDetails.text);
        return answer.result.value;
      },
      click: (x, y) =>
        perform("pointer", [
          { type: "pointerMove", x, y },
          ...["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 })),
        ]),
      key: (key) =>
        perform(
          "key",
          ["keyDown", "keyUp"].map((type) => ({ type, value: keys[key]?.[1] ?? key })),
        ),
    };
  },
};

/** Someone who reads a page in a new tab of the user's browser, with a real mouse and keyboard. */
export async function newReader(user, browserName) {
  const tab = await tabs[browserName](user.popup.send);
  await tab.resize(1280, 800);
  const run = async (work, ...values) =>
    JSON.parse(
      await tab.evaluate(`(async () => JSON.stringify([await (${work})(...${JSON.stringify(values)})]))()`),
    )[0];
  const texts = (selector) =>
    run((css) => Array.from(document.querySelectorAll(css), (each) => each.innerText), selector);
  const waitFor = (condition, what) =>
    until(() => condition().catch(() => false), what).catch(async ({ message }) => {
      throw new Error(`${message}. The page says:\n${await texts("body")}`);
    });
  /** Clicks the first control or row that has these words and that nothing covers. */
  const press = async (words, selector = "button, a, label, summary, [role=option]") => {
    const find = (css, wanted) => {
      for (const each of document.querySelectorAll(css)) {
        if (!each.innerText.includes(wanted)) continue;
        each.scrollIntoView({ block: "nearest" });
        const { x, y, width, height } = each.getBoundingClientRect();
        const point = [Math.round(x + width / 2), Math.round(y + height / 2)];
        if (each.contains(document.elementFromPoint(...point))) return point;
      }
    };
    await tab.click(...(await waitFor(() => run(find, selector, words), `"${words}" to press`)));
  };
  return {
    ...{ ...tab, run, texts, press },
    sees: (words, selector = "body") =>
      waitFor(async () => (await texts(selector)).some((text) => text.includes(words)), `"${words}" in ${selector}`),
    /** Replaces the text of a field. */
    async type(selector, text) {
      // What loads above the field can move it away from under the press.
      await waitFor(async () => {
        await press("", selector);
        return run((css) => document.activeElement.matches(css), selector);
      }, `the focus in ${selector}`);
      await run(() => document.activeElement.select());
      for (const letter of text) await tab.key(letter);
    },
  };
}
