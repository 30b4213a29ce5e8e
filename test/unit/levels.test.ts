import { expect, test } from "vitest";
import { settingsFrom } from "../../extension/background/grants/settings.ts";
import { summaryOf } from "../../extension/background/popup/summary.ts";
import { blockedHost } from "../../extension/rules/blocked-host.ts";
import { levelAt, navigationRefusal, refusal } from "../../extension/rules/levels.ts";

const [shop, mail, docs, news, bank] = ["shop", "mail", "docs", "news", "bank"].map((name) => `https://${name}.test`);
const ada = { id: "ada", name: "Ada" };
const nothing = {
  ...{ allTabs: null, allowed: [], shares: [], agentGrants: [], stops: [], stoppedTabs: [] },
  ...{ blocked: ["bank.test"], bridge: { port: 8844, hosts: [] } },
};
const rules = {
  ...nothing,
  shares: [
    { tabId: 1, origin: shop, level: "control" },
    { tabId: 2, origin: mail, level: "read" },
    { tabId: 3, level: "control", opened: true },
  ],
  allowed: [{ origin: docs, level: "control" }],
};

test.for([
  [1, [shop], "control"],
  [1, [mail], "read"],
  [1, [docs], "control"],
  [1, [news], undefined],
  [1, [shop, news], "control"],
  [1, [shop, mail], "read"],
  [1, [shop, bank], undefined],
  [2, [mail], "read"],
  [2, [shop], "read"],
  [2, ["about:blank"], "read"],
  [3, [shop], "control"],
  [3, [mail], "read"],
  [4, [shop], undefined],
  [null, [shop], "control"],
  [null, [mail], "read"],
])("tab %s at %s has the level %s", ([tab, places, level]) => expect(levelAt(tab, places, rules, "ada")).toBe(level));

test("All tabs adds to the other grants, and opens no blocked site", () => {
  const all = { ...rules, allTabs: "read" };
  const levels = [
    [1, shop],
    [1, news],
    [4, shop],
    [4, bank],
  ].map(([tab, url]) => levelAt(tab, [url], all, "ada"));
  expect(levels).toEqual(["control", "read", "read", undefined]);
  expect(levelAt(2, [mail], { ...rules, allTabs: "control" }, "ada")).toBe("control");
});

test("a request for control gives one agent one tab on one origin, and no way to open the site", () => {
  const asked = { ...rules, agentGrants: [{ agent: ada, tabId: 2, origin: mail, level: "control" }] };
  expect(levelAt(2, [mail], asked, "ada")).toBe("control");
  for (const [tab, url, agent] of [
    [2, mail, "bob"],
    [2, shop, "ada"],
    [1, mail, "ada"],
    [null, mail, "ada"],
  ])
    expect(refusal(tab, [url], "control", asked, agent).code).toBe("read_only");
  expect(navigationRefusal(2, `${mail}/sent`, asked, "ada")).toBeUndefined();
  expect(navigationRefusal(2, shop, asked, "ada").hint).toContain("open_tab");
  expect(navigationRefusal(2, news, asked, "ada").hint).toMatch(/want: "site".*open_tab/);
});

test("a request for a site lets only that agent open it, and reaches none of the user's tabs", () => {
  const asked = { ...rules, agentGrants: [{ agent: ada, origin: news, level: "control" }] };
  const levels = [
    [null, "ada"],
    [3, "ada"],
    [3, "bob"],
    [4, "ada"],
  ].map(([tab, id]) => levelAt(tab, [news], asked, id));
  expect(levels).toEqual(["control", "control", undefined, undefined]);
});

test("a stop keeps that agent off the site in every tab and frame, and every agent out of the tab", () => {
  const stopped = { ...nothing, allTabs: "control", stops: [{ agent: ada, origin: shop }], stoppedTabs: [1] };
  for (const [tab, places, agent] of [
    [null, [shop], "ada"],
    [2, [news, shop], "ada"],
    [1, [news], "bob"],
  ])
    expect(refusal(tab, places, "read", stopped, agent).code).toBe("stopped_by_user");
  expect([levelAt(2, [shop], stopped, "bob"), levelAt(2, [news], stopped, "ada")]).toEqual(["control", "control"]);
});

/** What a reader of the summary would take every agent to be able to do. */
function understood(summary, tabCount) {
  const number = (pattern) => Number(pattern.exec(summary)?.[1] ?? 0);
  const reads = /read (and control )?every tab/.test(summary) ? tabCount : number(/read (?:and control )?(\d+) tab/);
  const controls = /read and control/.test(summary) ? reads : number(/control (\d+) of them/);
  const opens = /open and control (\S+?)\.( |$)/.exec(summary)?.[1] ?? number(/open and control (\d+) sites/);
  return { reads, controls, opens: /open any site/.test(summary) ? "any" : opens };
}

test("the summary is true for every combination of switch, link, shares, sites, requests and levels", () => {
  const levels = [null, "read", "control"];
  const both = [true, false];
  const choices = [both, both, levels, levels, levels, levels, levels, [shop, mail, docs, news], both, both];
  const combinations = choices.reduce((all, each) => all.flatMap((some) => each.map((one) => [...some, one])), [[]]);
  const wrong = combinations.filter(([on, connected, allTabs, first, second, site, asked, url, opened, blocksShop]) => {
    const granted = (...grants) => grants.filter(({ level }) => level);
    const now = {
      ...{ ...nothing, allTabs, blocked: blocksShop ? ["shop.test"] : [] },
      shares: granted(
        { tabId: 1, origin: shop, level: first },
        { tabId: 2, origin: mail, level: second },
        { tabId: 3, level: opened && "control", opened: true },
      ),
      allowed: granted({ origin: docs, level: site }),
      agentGrants: granted({ agent: ada, tabId: 4, origin: news, level: asked }),
    };
    const tabs = [url, mail, docs, news].map((at, index) => ({ id: index + 1, url: at }));
    const summary = summaryOf({ on, connected, rules: now, tabs });
    const may = (agent, tab, at, needs) => on && [needs, "control"].includes(levelAt(tab, [at], now, agent));
    const count = (agent, needs) => tabs.filter((tab) => may(agent, tab.id, tab.url, needs)).length;
    const sites = [shop, mail, docs, news].filter((origin) => may("bob", null, origin, "control"));
    const truth = {
      reads: count("bob", "read"),
      controls: count("bob", "control"),
      opens: sites.includes(news) ? "any" : sites.length === 1 ? sites[0] : sites.length,
    };
    const unblocked = tabs.filter((tab) => !(blocksShop && tab.url === shop)).length;
    const adaHasMore = ["read", "control"].some((needs) => count("ada", needs) > count("bob", needs));
    return (
      JSON.stringify(understood(summary, unblocked)) !== JSON.stringify(truth) ||
      (adaHasMore && !summary.includes("at their request")) ||
      (/no tab|No shared tab/.test(summary) && count("ada", "read") + sites.length > 0) ||
      (/every tab/.test(summary) && !summary.includes("blocked sites stay out")) ||
      (!connected && /^Agents can (read|open)/.test(summary))
    );
  });
  expect([combinations.length, wrong]).toEqual([15_552, []]);
});

test.for([
  ["https://www.bank.example/login", "bank.example"],
  [" www.Bank.co.uk/login?next=1 ", "bank.co.uk"],
  ["https://app.ada.github.io/", "ada.github.io"],
  ["https://github.io/", "github.io"],
  ["www.bank.example", "www.bank.example"],
  ["https://*.eu.bank.example/", "eu.bank.example"],
  ["http://192.168.1.1/admin", "192.168.1.1"],
  ["http://[::1]:3000/", "[::1]"],
  ["http://localhost:3000/", "localhost"],
])("blocking %s blocks %s", ([typed, host]) => expect(blockedHost(typed)).toBe(host));

test.for([
  ["control", "all", "control"],
  ["read", "all", "read"],
  ["control", "shared", null],
])("format 1 settings at level %s and reach %s open whole", ([level, reach, allTabs]) => {
  const kept = { port: 9000, pairing: { id: "p1", key: "k" }, on: true, blocked: ["bank.test"], launch: "used" };
  const opened = settingsFrom({ format: 1, ...kept, level, reach, allowed: [docs] });
  expect(opened).toEqual({ format: 2, ...kept, allTabs, allowed: [{ origin: docs, level }], stops: [] });
  expect(settingsFrom(opened)).toEqual(opened);
});
