import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { FilterRules } from "../../api/captures/diagnosis/filter-rules/filter-rules.ts";
import { hidingRules } from "../../api/captures/diagnosis/filter-rules/hiding-rules.ts";
import { requestRules } from "../../api/captures/diagnosis/filter-rules/request-rules.ts";
import { limits } from "../../api/contract/limits.ts";
import { storeList } from "../../api/home/filter-lists.ts";
import { cli } from "../harness/bridge.ts";
import { scratch } from "../harness/scratch.ts";
import { startSite } from "../harness/site.ts";

const request = {
  url: "https://cdn.ads.example/v2/Chat.js?id=1",
  resourceType: "script",
  documentUrl: "https://shop.test/cart",
};
const ruleIn = (text) => requestRules([request], [{ name: "mine", text }], "firefox")[0];

let user;
beforeEach(() => {
  user = scratch();
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, user);
});
afterEach(() => vi.unstubAllEnvs());

function write(path, content) {
  mkdirSync(dirname(join(user, path)), { recursive: true });
  writeFileSync(join(user, path), content);
  return join(user, path);
}

test.for([
  ["||ads.example^$third-party", "@@||ads.example^$domain=shop.test"],
  ["/v2/chat.js", "@@/v2/chat.js$domain=shop.test"],
  ["/v\\d\\/chat\\.js/$script", "@@/v\\d\\/chat\\.js/$domain=shop.test"],
  ["*$script,domain=shop.test", "@@||cdn.ads.example^$domain=shop.test"],
  ["0.0.0.0 cdn.ads.example", "@@||cdn.ads.example^$domain=shop.test"],
  ["/chat.js$script,redirect=noop.js", "@@/chat.js$domain=shop.test"],
  ["||ads.example^$important", "||ads.example^$important,badfilter"],
])("%s is named as written, and its fix undoes it", ([rule, fix]) => {
  const text = `[Adblock Plus 2.0]\r\n! Title\r\n||other.example^\r\n\r\n  ${rule}\r\n`;
  expect(ruleIn(text)).toEqual({ rule, list: "mine", fix });
  expect(ruleIn(text + fix)).toBeUndefined();
});

test.for([
  "||ads.example^$image",
  "||ads.example^$domain=news.test",
  "||ads.example^$removeparam=id",
  "||ads.example^$redirect-rule=noop.js",
  "!#if env_chromium\n||ads.example^\n!#endif",
  "!#if env_firefox\n!#else\n||ads.example^\n!#endif",
])("%j is not blamed", (text) => expect(ruleIn(text)).toBeUndefined());

test("hiding rules are those for the page's site, less their exceptions", () => {
  const rules = (text) =>
    hidingRules("https://www.shop.test/", new Set([".ad", ".promo"]), [{ name: "mine", text }], "firefox");
  const text =
    "##.ad\n##.other\n##.promo\nshop.test#@#.promo\nnews.test##aside\nshop.*##nav > p\nshop.test##+js(noop)\n";
  expect(rules(text).map(({ rule, fix }) => [rule, fix])).toEqual([
    ["shop.*##nav > p", "www.shop.test#@#nav > p"],
    ["##.ad", "www.shop.test#@#.ad"],
  ]);
  expect(rules(`${text}@@||shop.test^$generichide`)).toHaveLength(1);
  expect(
    rules(
      text +
        rules(text)
          .map(({ fix }) => fix)
          .join("\n"),
    ),
  ).toEqual([]);
});

const lookUp = (browser) => new FilterRules(join(user, "home"), []).ofRequests([[request]], browser);

test("a blocker is found in a Firefox profile and in a Chromium one", async () => {
  const assets = { ads: { content: "filters", title: "Ads", contentURL: ["https://lists.example/a", "assets/a.txt"] } };
  const files = {
    "manifest.json": '{"name": "Blocker"}',
    "assets/assets.json": JSON.stringify(assets),
    "assets/a.txt": "||ads.example^",
  };
  write(
    ".mozilla/firefox/a.default/extensions/blocker.xpi",
    zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)]))),
  );
  const folder = ".config/chromium/Default/Extensions/abc/1.0";
  const rule_resources = [{ id: "main", enabled: true, path: "/rules.json" }];
  write(`${folder}/manifest.json`, JSON.stringify({ name: "Lite", declarative_net_request: { rule_resources } }));
  const block = (condition) => ({ action: { type: "block" }, condition });
  const rules = [
    block({ urlFilter: "/v2/", requestDomains: ["else.example"] }),
    block({ requestDomains: ["ads.example"], resourceTypes: ["script"] }),
  ];
  write(`${folder}/rules.json`, JSON.stringify(rules));
  expect((await lookUp("Firefox")).fields).toMatchObject([{ rule: "||ads.example^", list: "Ads (Blocker)" }]);
  expect((await lookUp("Chromium")).fields).toMatchObject([{ rule: "||ads.example^$script", list: "main (Lite)" }]);
});

test("a changed list counts at once, and a missing rule or a skipped list is said", async () => {
  const home = join(user, "home");
  storeList(home, "mine", "||else.example^");
  storeList(home, "huge", "!".repeat(limits.filterListBytes + 1));
  expect(await lookUp("Chromium")).toEqual({
    fields: [{}],
    notes: [
      "The list huge was skipped: it is over 30 MB.",
      expect.stringContaining("matches 1 of the blocked requests"),
    ],
  });
  storeList(home, "mine", "||ads.example^");
  expect((await lookUp("Chromium")).fields).toMatchObject([{ list: "mine" }]);
});

test("lists are added from a file or a URL, listed and removed", async () => {
  const home = join(user, "home");
  const filters = (...words) => cli(home, ["filters", ...words], { env: { HOME: user } });
  const site = await startSite({ "/far.txt": "##.ad", "/page": "<!doctype html>" });
  expect((await filters("add", write("My list.txt", "\ufeff! Mine\r\n||ads.example^\r\n"))).stdout).toBe(
    "Added My-list: 1 rule.\n",
  );
  expect(readFileSync(join(home, "filters/My-list.txt"), "utf8")).toMatch(/^! Mine/);
  expect((await filters("add", `${site.url}/far.txt`)).stdout).toBe("Added far: 1 rule.\n");
  expect((await filters("add", `${site.url}/page`)).stderr).toContain("it is HTML");
  expect((await filters("add", `${site.url}/gone`)).stderr).toContain("answered 404");
  expect((await filters("remove", "../far2")).stderr).toContain("These were: My-list, far.");
  expect((await filters("remove", "far")).stdout).toBe("Removed far.\n");
  const { stdout } = await filters("list");
  expect([stdout.includes("My-list: 1 rule"), stdout.includes("far:")]).toEqual([true, false]);
});
