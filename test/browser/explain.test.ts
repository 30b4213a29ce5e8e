import { build } from "esbuild";
import { expect, test } from "vitest";
import { inBrowser, sharedBrowser } from "../harness/browser.ts";

inBrowser("explain", () => {
  const { bridge, site, open } = sharedBrowser();

  test("it names the ancestor and the rule that hide, clip, cover or disable an element", async () => {
    site.routes["/why.css"] = `.shut { display: none } .ghost { visibility: hidden } .faded { opacity: 0 }
      .folded { height: 0; overflow: hidden } .away { position: absolute; left: -9999px } .deaf { pointer-events: none }
      #veil { position: absolute; inset: 0; z-index: 9 } .list { height: 20px; overflow: auto } .flat { transform: scale(0) }`;
    const { does } = await open(`<link rel=stylesheet href=/why.css><button id=fine>Fine</button>
      <div style="position: relative"><button id=covered>x</button><div id=veil></div></div>
      <div class=shut><p><button id=shut>x</button></p></div><div class=ghost><b id=ghost>x</b></div>
      <div class=faded><b id=faded>x</b></div><div class=flat><b id=flat>x</b></div><b id=away class=away>x</b>
      <div class=folded><button id=clipped>x</button><b id=escapes style="position: absolute; right: 0">x</b></div>
      <details><summary>More</summary><b id=closed>x</b></details><b id=marked hidden>x</b>
      <fieldset disabled id=form><input id=off></fieldset><div inert><button id=inert>x</button></div>
      <div class=deaf><button id=deaf>x</button></div><div class=list><p style="height: 90px"></p><b id=scrolled>x</b></div>
      <div class=shut><iframe srcdoc="<b id=framed>x</b>"></iframe></div>
      <script>onload = () => new MutationObserver((_, self) => { self.disconnect(); fine.textContent = "Changed" }).observe(document, { subtree: true, childList: true, attributes: true })</script>`);
    const sheet = `${site.url}/why.css`;
    const expected = {
      fine: [true, undefined],
      escapes: [true, undefined],
      covered: [true, `It is covered by <div id="veil">. <div id="veil"> has z-index: 9, from #veil in ${sheet}.`],
      shut: [false, `Its ancestor <div class="shut"> has display: none, from .shut in ${sheet}.`],
      ghost: [false, `Its ancestor <div class="ghost"> has visibility: hidden, from .ghost in ${sheet}.`],
      faded: [false, `Its ancestor <div class="faded"> has opacity: 0, from .faded in ${sheet}.`],
      flat: [false, `Its ancestor <div class="flat"> has transform: scale(0), from .flat in ${sheet}.`],
      away: [false, expect.stringContaining("It has left: -9999px, from .away")],
      clipped: [
        false,
        `It is clipped away. Its ancestor <div class="folded"> has overflow-y: hidden, from .folded in ${sheet}.`,
      ],
      closed: [false, "Its ancestor <details> is closed."],
      marked: [false, "It has display: none, from its hidden attribute."],
      off: [true, 'Its ancestor <fieldset id="form"> has the disabled attribute.'],
      inert: [true, "Its ancestor <div> has the inert attribute."],
      deaf: [true, `Its ancestor <div class="deaf"> has pointer-events: none, from .deaf in ${sheet}.`],
      scrolled: [true, expect.stringContaining('scrolled out of <div class="list">')],
      framed: [
        false,
        `Of its frame <iframe>: Its ancestor <div class="shut"> has display: none, from .shut in ${sheet}.`,
      ],
    };
    const said = {};
    for (const id of Object.keys(expected)) {
      const { visible, reason } = await does("explain", { selector: `#${id}` });
      said[id] = [visible, reason];
    }
    expect(said).toEqual(expected);
    expect((await does("explain", { selector: "#covered" })).coveredBy).toMatch(/^<div id="veil"> @\w+$/);
    const { elements } = await does("get_elements", { selector: "#scrolled, .list" });
    expect(elements[1].box.y).toBeGreaterThan(elements[0].box.y + 90);
    expect((await does("get_text", { selector: "#fine" })).text).toBe("Fine");
  });

  test("it says which rule wins, and why each other one lost", async () => {
    site.routes["/imported.css"] = "#imported { color: red } .imported { top: 1px }";
    const { does, refuses, tab } = await open(`<style>
      @layer base, theme; @import "/imported.css" layer(base);
      .specific, #specific { color: green } p.specific { color: red }
      .order { color: red } .order { color: green }
      @layer theme { .layer { color: green } .reversed { color: red !important } }
      @layer base { #layer { color: red } .reversed { color: green !important } }
      .important { color: green !important } #inline { color: red } .imported { color: green }
      .media { color: green } @media (max-width: 1px) { .media { color: red } }
      .supports { color: green } @supports (no: such) { .supports { color: red } }
      main { container-type: inline-size; .nested { color: green } } .nested { color: red }
      .container { color: green } @container (max-width: 1px) { .container { color: red } }
      @scope (main) { .scoped { color: green } } .scoped { color: red }
      .parent { color: green } x-card { color: green } x-card::part(title) { color: green }
      .box { --gap: 4px; margin-left: 1px; padding-left: 1px } #box { margin: var(--gap); padding-inline: 2rem }
      </style><main>${"specific order layer reversed imported media supports nested container scoped box"
        .split(" ")
        .map((name) => `<p id=${name} class=${name}>x</p>`)
        .join("")}<p id=important class=important style="color: red">x</p><p id=inline style="color: green">x</p>
      <div class=parent><p><b id=heir>x</b></p></div><x-card id=host><i id=slotted>x</i></x-card></main>
      <script>customElements.define("x-card", class extends HTMLElement { constructor() { super();
        const root = this.attachShadow({ mode: "closed" }), sheet = new CSSStyleSheet();
        sheet.replaceSync("#adopted { color: green }"); root.adoptedStyleSheets = [sheet];
        root.innerHTML = "<style>:host(#host) { color: red } #part { color: red } ::slotted(i) { color: green } u { color: red }</style><b id=part part=title>x</b><u id=adopted>x</u><slot></slot>" } })</script>`);
    const expected = {
      specific: ["#specific", "less specific"],
      order: [".order", "earlier"],
      layer: ["@layer theme .layer", "in a weaker layer"],
      reversed: ["@layer base .reversed", "in a weaker layer"],
      imported: [".imported", "in a weaker layer"],
      important: [".important", "not !important"],
      inline: [undefined, "the style attribute wins"],
      media: [".media", "@media (max-width: 1px) does not hold"],
      supports: [".supports", "@supports (no: such) does not hold"],
      nested: ["main .nested", "less specific"],
      container: [".container", "@container (max-width: 1px) does not hold"],
      scoped: [expect.stringContaining("@scope (main)"), "not in @scope"],
      heir: [".parent"],
      host: ["x-card", "in a weaker shadow tree"],
      part: ["x-card::part(title)", "in a weaker shadow tree"],
      slotted: ["::slotted(i)"],
      adopted: ["#adopted", "less specific"],
    };
    const styles = async (id, ...properties) => (await does("explain", { selector: `#${id}`, properties })).styles;
    const said = {};
    for (const id of Object.keys(expected)) {
      const [{ selector, overridden, ...style }] = await styles(id, "color");
      expect.soft(style, id).toMatchObject({ value: "rgb(0, 128, 0)", declared: "green", check: "agrees" });
      said[id] = [selector, ...overridden.map(({ why }) => why)];
    }
    expect.soft(said).toEqual(expected);
    expect((await styles("heir", "color"))[0].inheritedFrom).toBe('<div class="parent">');
    expect((await styles("imported", "top"))[0].source).toBe(`${site.url}/imported.css`);
    expect(await styles("box", "marginLeft", "padding-left")).toMatchObject([
      { value: "4px", declared: "margin: var(--gap)", selector: "#box", overridden: [{ value: "1px" }] },
      { value: "32px", declared: "2rem", check: "agrees", overridden: [{ value: "1px" }] },
    ]);
    expect(await styles("box", "margin")).toHaveLength(4);
    expect((await refuses("explain", { selector: "#box", properties: ["colour"] })).message).toContain('"colour"');
    expect((await does("explain", { selector: "#part" })).component).toEqual({
      name: "x-card",
      framework: "custom element",
    });
    expect((await bridge.cli("explain", "#order", "--tab", tab, "--properties", "color")).stdout).toMatch(
      /is visible\..*\ncolor: rgb\(0, 128, 0\) \(green\) from \.order in <style> 1\n {4}not red from \.order: earlier\n$/,
    );
  });

  test("a sheet from another origin is either read or named, and one from a blocked site is never read", async () => {
    site.routes["/far.css"] = {
      headers: { "access-control-allow-origin": "*" },
      body: "#far { color: green } #cors { top: 1px }",
    };
    site.routes["/blocked.css"] = {
      headers: { "access-control-allow-origin": "*" },
      body: "#far.private { left: 1px }",
    };
    const { does } = await open(`<style>p { color: red }</style><link rel=stylesheet href=${site.other}/far.css>
      <link rel=stylesheet crossorigin href=${site.third}/blocked.css><p id=far class=private>x</p>`);
    const { styles, unreadSheets } = await does("explain", { selector: "#far", properties: ["color", "left"] });
    const isRead = !unreadSheets.includes(`${site.other}/far.css`);
    expect(styles[0]).toMatchObject(
      isRead ? { selector: "#far", check: "agrees" } : { selector: "p", check: "differs" },
    );
    expect(styles[1].selector).toBeUndefined();
    expect(unreadSheets).toContain(`${site.third}/blocked.css`);
  });

  test("a read token learns the component, and no getter of the page runs", async () => {
    const contents = `import { createRoot } from "react-dom/client";
      const Price = () => <b id="price">9</b>; const Cart = () => <p><Price /></p>;
      createRoot(document.getElementById("app")).render(<Cart />);`;
    const stdin = { contents, loader: "jsx", resolveDir: "test" };
    site.routes["/cart.js"] = (
      await build({ stdin, bundle: true, write: false, jsx: "automatic" })
    ).outputFiles[0].text;
    const { tab, reads } =
      await open(`<div id=app></div><script src=/cart.js></script><p id=vue>x</p><p id=svelte>x</p><p id=trap>x</p>
      <script>vue.__vueParentComponent = { type: { __file: "src/Total.vue" }, parent: { type: { name: "App" } } };
      svelte.__svelte_meta = { loc: { file: "src/Row.svelte", line: 4 } };
      var ran = false; Object.defineProperty(trap, "__vueParentComponent", { get() { ran = true } })</script>`);
    const reader = await bridge.as("reader", "read");
    const componentOf = async (selector) => (await reader.call("explain", { tab, selector })).component;
    expect(await componentOf("#price")).toEqual({ name: "Price", framework: "React", within: ["Cart"] });
    expect(await componentOf("#vue")).toEqual({
      name: "Total",
      framework: "Vue",
      source: "src/Total.vue",
      within: ["App"],
    });
    expect(await componentOf("#svelte")).toEqual({ name: "Row", framework: "Svelte", source: "src/Row.svelte:4" });
    expect(await componentOf("#trap")).toBeUndefined();
    expect(await reads("ran")).toBe(false);
  });
});
