import { expect, test } from "vitest";
import { openApp } from "../harness/apps.ts";
import { inBrowser, sharedBrowser } from "../harness/browser.ts";
import { driveTab } from "../harness/driving.ts";
import { pythonDocs, serveFolder } from "../harness/folders.ts";
import { page } from "../harness/site.ts";

const reactForm = `
  import { useState } from "react";
  import { createRoot } from "react-dom/client";
  function Form() {
    const [form, set] = useState({ name: "", size: "S", gift: false, day: "" });
    const field = (key, read = "value") => ({ "aria-label": key, [read]: form[key], onChange: (e) => set({ ...form, [key]: e.target[read] }) });
    return <form onSubmit={(e) => { e.preventDefault(); window.sent = form }}>
      <input {...field("name")} /><select {...field("size")}><option>S</option><option>L</option></select>
      <input type="checkbox" {...field("gift", "checked")} /><input type="date" {...field("day")} />
      <input aria-label="frozen" value="fixed" onChange={() => {}} /><button>Send</button>
    </form>;
  }
  createRoot(document.getElementById("app")).render(<Form />);`;

const editor = `
  import { baseKeymap } from "prosemirror-commands";
  import { keymap } from "prosemirror-keymap";
  import { schema } from "prosemirror-schema-basic";
  import { EditorState } from "prosemirror-state";
  import { EditorView } from "prosemirror-view";
  window.view = new EditorView(document.getElementById("app"), { state: EditorState.create({ schema, plugins: [keymap(baseKeymap)] }) });`;

const sortable = `
  import Sortable from "sortablejs";
  document.getElementById("app").innerHTML = ["One", "Two", "Three"].map((name) => '<div style="padding: 20px">' + name + "</div>").join("");
  new Sortable(document.getElementById("app"), { onEnd: ({ newIndex }) => (window.movedTo = newIndex) });`;

inBrowser("real software", () => {
  const { bridge, site } = sharedBrowser();

  const app = (source) =>
    openApp(bridge, site, source, "<style>.ProseMirror { white-space: pre-wrap }</style><div id=app></div>");

  test("a React form's state changes", async () => {
    const { does, reads, refuses } = await app(reactForm);
    const form = { name: "Ada", size: "L", gift: true, day: "2026-05-01" };
    for (const [name, value] of Object.entries(form)) await does("fill", { name, value });
    expect(await refuses("fill", { name: "frozen", value: "other" })).toMatchObject({ code: "value_rejected" });
    await does("click", { name: "Send" });
    expect(await reads("sent")).toEqual(form);
  });

  test("ProseMirror's model holds what was filled and typed", async () => {
    const { does, reads } = await app(editor);
    for (const value of ["Replace me", "Dear Ada,"]) await does("fill", { selector: ".ProseMirror", value });
    await does("type", { text: "\nThank you!!" });
    await does("press", { key: "Backspace" });
    expect(await reads("view.state.doc.content.content.map((block) => block.textContent)")).toEqual([
      "Dear Ada,",
      "Thank you!",
    ]);
  });

  test("a SortableJS list is reordered", async () => {
    const { does, reads } = await app(sortable);
    await does("drag", { name: "One", toName: "Three" });
    expect(await reads("[document.getElementById('app').innerText.split('\\n'), movedTo]")).toEqual([
      ["Two", "Three", "One"],
      2,
    ]);
  });

  test("pillion's own API document works in a Swagger UI served elsewhere", async () => {
    const swagger = await serveFolder("dist/swagger-ui", {
      "/": page(`<link rel=stylesheet href=/swagger-ui.css><div id=ui></div><script src=/swagger-ui-bundle.js></script>
        <script>SwaggerUIBundle({ url: "/api.json", dom_id: "#ui", validatorUrl: null })</script>`),
      "/api.json": async () =>
        JSON.stringify({ ...(await bridge.send({ path: "/openapi.json" })).body, servers: [{ url: swagger.url }] }),
      "/v1/status": (request) => ({
        headers: { "content-type": "application/json" },
        body: JSON.stringify({ heard: request.headers.authorization }),
      }),
    });
    const { does } = driveTab(bridge, await bridge.open(swagger.url));
    await does("wait", { text: "/v1/status" });
    await does("steps", {
      steps: [
        { action: "click", name: "Authorize", role: "button" },
        { action: "fill", selector: ".modal-ux input", value: "typed-in", submit: true },
        { action: "click", selector: ".modal-ux .btn-done" },
        { action: "click", selector: "#operations-Bridge-status .opblock-summary-control" },
        { action: "click", name: "Try it out" },
        { action: "click", name: "Execute" },
        { action: "wait", text: '"heard": "Bearer typed-in"' },
      ],
    });
    expect(swagger.hits("/v1/status")).toHaveLength(1);
  });

  test.skipIf(!pythonDocs)("the Python docs are searched", { timeout: 120_000 }, async () => {
    const docs = await serveFolder(pythonDocs);
    const { does, snapshot } = driveTab(bridge, await bridge.open(`${docs.url}/index.html`));
    const [, ref] = /@(\w+)/.exec(await snapshot({ interactive: true, find: "Quick search" }));
    expect((await does("fill", { ref, value: "json.dumps", submit: true })).navigation.url).toContain(
      "search.html?q=json.dumps",
    );
    // The summary moves the results down when it comes, and a press that it takes is rightly refused.
    await does("wait", { text: "Search finished", timeoutMs: 90_000 });
    await does("wait", { name: "json.dumps", role: "link" });
    expect((await does("click", { name: "json.dumps", role: "link" })).navigation.url).toContain("library/json.html");
    expect((await does("get_text", { format: "article" })).text).toMatch(/^# .*JSON encoder and decoder/);
  });
});
