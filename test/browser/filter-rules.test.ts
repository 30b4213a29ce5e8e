import { appendFileSync, cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { browserName, closeTabsAfterEach, inBrowser, launched } from "../harness/browser.ts";
import { blocker, writeExtension } from "../harness/extensions.ts";
import { scratch, until } from "../harness/scratch.ts";
import { page, startSite } from "../harness/site.ts";
import { ublock } from "../harness/ublock.ts";

const isFirefox = browserName === "firefox";
const fixesFor = (host) => ({
  script: `@@/__utm.js$domain=${host}`,
  standIn: `@@/analytics/analytics.js^$domain=${host}`,
  banner: `${host}#@#.ad-banner-container`,
});

/** uBlock Origin, in which the fixes for one site have been pasted. */
function ublockWithFixes() {
  const folder = scratch();
  cpSync(ublock(), folder, { recursive: true });
  const pasted = Object.values(fixesFor("fixed.localhost")).join("\n");
  appendFileSync(join(folder, "assets/ublock/quick-fixes.min.txt"), `\n${pasted}\n`);
  return folder;
}

const hider = () =>
  writeExtension(
    {
      manifest_version: 3,
      content_scripts: [{ matches: ["<all_urls>"], css: ["hide.css"], run_at: "document_start" }],
    },
    { "hide.css": ".ad-banner-container { display: none !important }" },
  );

inBrowser("filter rules", { skip: isFirefox && !ublock() }, () => {
  let bridge;
  let site;
  beforeAll(async () => {
    site = await startSite({
      "/ok.txt": "ok",
      "/__utm.js": "window.loaded = ['script']",
      "/analytics/analytics.js": "window.loaded?.push('real')",
      "/own.css": ".far { display: none }",
      "/blocked": page("<p>Shop</p><script src=/__utm.js></script>"),
      "/replaced": page("<p>Shop</p><script src=/analytics/analytics.js></script>"),
      "/hidden": page(`<style>div { display: none } div.open { display: block }</style><p>Shop</p>
        <div class="ad-banner-container open">Free delivery</div><div>Menu</div>`),
      "/all": page(
        `<div class=ad-banner-container>Free delivery</div><script src=/__utm.js></script><script src=/analytics/analytics.js></script>`,
      ),
    });
    const extensions = isFirefox ? [ublockWithFixes()] : [blocker(), hider()];
    bridge = await launched([
      ...extensions.flatMap((path) => ["--add-extension", path]),
      "--url",
      `${site.url}/ok.txt`,
    ]);
    await until(
      () => bridge.evaluate("active", "fetch('/__utm.gif').then(() => false, () => true)"),
      "the blocker to start",
    );
  });
  closeTabsAfterEach(() => bridge);

  const isHidden = (tab) => bridge.evaluate(tab, "!document.querySelector('.ad-banner-container').checkVisibility()");
  const diagnose = async (path) => bridge.call("diagnose", { tab: await bridge.open(site.other + path), reload: true });
  const fixes = fixesFor("other.localhost");

  test("a blocked request gets its rule from the blocker's own package", async () => {
    expect((await diagnose("/blocked")).findings).toMatchObject([
      isFirefox
        ? { rule: "/__utm.js", list: "EasyPrivacy (uBlock Origin)", fix: fixes.script }
        : { rule: "/__utm.", list: "rules (Other)", fix: "@@/__utm.$domain=other.localhost" },
    ]);
    expect((await diagnose("/replaced")).findings).toMatchObject([
      isFirefox
        ? { rule: expect.stringContaining("redirect=noop.js"), fix: fixes.standIn }
        : { rule: "/analytics/analytics.js" },
    ]);
  });

  test("a hidden element is found, with its rule from uBlock Origin or from an added list", async () => {
    const tab = await bridge.open(`${site.other}/hidden`);
    await until(() => isHidden(tab), "the element to be hidden");
    if (!isFirefox) {
      const { findings, coverage } = await bridge.call("diagnose", { tab });
      expect([findings[0].cause, findings[0].rule]).toEqual(["hidden_by_extension", undefined]);
      expect(coverage).toContain("pillion filters add");
      const file = join(scratch(), "mine.txt");
      writeFileSync(file, "##.other\n##aside > div\n##.ad-banner-container\n");
      await bridge.cli("filters", "add", file);
    }
    expect((await bridge.call("diagnose", { tab })).findings).toMatchObject([
      {
        ...{ cause: "hidden_by_extension", count: 1, evidence: expect.stringContaining('"Free delivery"') },
        ...{ rule: "##.ad-banner-container", list: isFirefox ? "EasyList (uBlock Origin)" : "mine", fix: fixes.banner },
      },
    ]);
    expect((await bridge.call("explain", { tab, selector: ".open" })).reason).toBe(
      "It has display: none, from an extension's styles.",
    );
  });

  test("what a page hides by itself is not blamed on an extension", async () => {
    const own = `<style>@layer a { .layered { display: none } } @media screen { .media { display: none } } :root { --shown: none }
      .variable { display: var(--shown) } main { container-type: inline-size; .nested { display: none } }
      @container (min-width: 1px) { .container { display: none } } @scope (main) { .scoped { display: none } }
      @keyframes go { to { display: none } } .animated { animation: go 0s forwards } .reset { all: unset; display: none }</style>
      <link rel="alternate stylesheet" title=Other href="data:text/css,p.media{display:block}"><main><p>Shop</p>${["layered", "media", "variable", "nested", "container", "scoped", "animated", "reset", "far"].map((name) => `<p class=${name}>x</p>`).join("")}
      <p hidden>x</p><p style="display: none">x</p><dialog>x</dialog><p popover>x</p><details><summary>a</summary><p>x</p></details>
      <svg display=none><text>x</text></svg><video><p>x</p></video><noscript>x</noscript><input type=hidden><select><option hidden>x</select>
      <div><template shadowrootmode=closed><style>:host { display: none }</style>x</template></div>
      <div><template shadowrootmode=closed><style>::slotted(b), :host(div) i { display: none }</style><slot></slot><i>x</i></template><b>x</b></div></main>`;
    site.routes["/healthy"] = page(own);
    site.routes["/healthy-far"] = page(`<link rel=stylesheet href=${site.url}/own.css>${own}`);
    for (const path of ["/healthy", "/healthy-far"]) expect((await diagnose(path)).findings).toEqual([]);
  });

  if (isFirefox)
    test("with the fixes pasted, uBlock Origin lets the scripts through and shows the element", async () => {
      const [broken, fixed] = [
        await bridge.open(`${site.other}/all`),
        await bridge.open(`http://fixed.localhost:${site.port}/all`),
      ];
      await until(() => isHidden(broken), "the element to be hidden");
      expect(await bridge.evaluate(broken, "window.loaded ?? []")).toEqual([]);
      expect(await bridge.evaluate(fixed, "window.loaded")).toEqual(["script", "real"]);
      expect(await isHidden(fixed)).toBe(false);
    });
});
