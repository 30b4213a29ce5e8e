import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { waits } from "../../api/contract/limits.ts";
import { Call } from "../../extension/background/lifetime/call.ts";
import { loadPage } from "../../extension/background/tabs/page-load.ts";
import { fakeEvents } from "./fakes/browser-events.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const eventNames = {
  start: "onBeforeNavigate",
  commit: "onCommitted",
  parsed: "onDOMContentLoaded",
  load: "onCompleted",
  hash: "onReferenceFragmentUpdated",
  push: "onHistoryStateUpdated",
  error: "onErrorOccurred",
};
const error = (text) => ["error", { error: text }];
const abort = error("net::ERR_ABORTED");

/** Plays what the browser does, where a number is a pause. The load must end at the last step, and no sooner. */
async function outcomeOf(steps, options, beforeTabIsKnown = []) {
  const navigation = fakeEvents(...Object.values(eventNames));
  const tabs = fakeEvents("onUpdated", "onRemoved");
  let status = "complete";
  vi.stubGlobal("chrome", {
    webNavigation: navigation.events,
    tabs: { ...tabs.events, get: async () => ({ status }) },
  });
  const play = (step) => {
    const [name, more] = [step].flat();
    if (name === "start" && !more) status = "loading";
    if (name === "idle") status = "complete";
    if (name === "idle") tabs.emit("onUpdated", 1, { status });
    else if (name === "close") tabs.emit("onRemoved", 1);
    else navigation.emit(eventNames[name], { tabId: 1, frameId: 0, url: "https://shop.test/", ...more });
  };
  const begin = async () => {
    beforeTabIsKnown.forEach(play);
    return 1;
  };
  let outcome;
  loadPage(new Call(10_000), begin, options).then(
    () => (outcome = "loaded"),
    ({ message }) => (outcome = message),
  );
  for (const step of steps) {
    await vi.advanceTimersByTimeAsync(0);
    expect(outcome, `before ${JSON.stringify(step)}`).toBeUndefined();
    if (typeof step === "number") await vi.advanceTimersByTimeAsync(step);
    else play(step);
  }
  await vi.advanceTimersByTimeAsync(0);
  expect(navigation.listening() || tabs.listening()).toBe(false);
  return outcome;
}

const history = { mayNotStart: true };
const blank = { url: "about:blank" };

test.each([
  ["a plain page", ["start", "commit", "parsed", "load"]],
  ["a page whose HTML is enough", ["start", "commit", "parsed"], { early: true }],
  ["a page after the old one's late load event", ["start", "load", "commit", "load"]],
  ["a page after a new tab's blank one", [["commit", blank], ["load", blank], "start", "commit", "load"]],
  [
    "a blank page that was asked for",
    [
      ["commit", blank],
      ["load", blank],
    ],
    { blank: true },
  ],
  [
    "a page, not its frame or another tab",
    ["start", "commit", ["load", { frameId: 3 }], ["load", { tabId: 2 }], "load"],
  ],
  ["a page that a script redirects", ["start", "commit", "start", abort, "commit", "load"]],
  ["a page that stops its own loading", ["start", "commit", abort, "idle"]],
  ["a move to a fragment", ["hash"]],
  ["a page, though the old one changes its URL", ["start", "push", "commit", "load"]],
  ["a page in another process", ["start", "idle", waits.processMoveMs - 1, "start", "commit", "load"]],
  ["a page from the back-forward cache", ["start", "commit", "idle"], history],
  ["a slow page in the history", ["start", waits.historyStartMs * 2, "commit", "load"], history],
])("it waits for %s", async (_, steps, options) => {
  expect(await outcomeOf(steps, options)).toBe("loaded");
});

test("it keeps the events that come before a new tab's id is known", async () => {
  expect(await outcomeOf(["load"], {}, ["start", "commit", ["load", { tabId: 2 }]])).toBe("loaded");
});

test.each([
  ["a refusal in Chromium", ["start", error("net::ERR_CONNECTION_REFUSED")], "ERR_CONNECTION_REFUSED"],
  ["a refusal in Firefox", ["start", error("Error code 2152398861")], "NS_ERROR_CONNECTION_REFUSED"],
  ["a download", ["start", abort, "idle", waits.processMoveMs], "it gave no page"],
  ["a tab that closes", ["start", "close"], "the tab closed"],
  ["a page that never loads", ["start", "commit", 10_000], "within 10000 ms"],
  ["the end of the history", [waits.historyStartMs], "no page that way", history],
  [
    "the end of the history, while another tab is busy",
    [waits.historyStartMs - 1, ["load", { tabId: 2 }], 1],
    "no page that way",
    history,
  ],
])("it reports %s", async (_, steps, message, options) => {
  expect(await outcomeOf(steps, options)).toContain(message);
});
