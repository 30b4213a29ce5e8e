import { expect, test } from "vitest";
import { judge } from "../../api/captures/compare/verdict.ts";
import { captureOf } from "./fakes/captures.ts";

const load = (entries, more = {}) => ({ view: captureOf(entries), hasPassword: false, ...more });
const cart = (status) => ({ path: "/api/cart", status, json: {} });
const thrown = { type: "exception", text: "ReferenceError: pay is not defined", source: "https://shop.test/a.js:1:1" };
const goesTo = (path, more = {}) => ({ path, kind: "document", contentType: "text/html", text: "<p>", ...more });
const titled = (title) => goesTo("/", { text: `<title>${title}</title>` });

test.for([
  ["the same status", [cart(500)], [cart(500)], "site"],
  ["the same exception", [thrown], [thrown], "site"],
  ["a request that works there", [cart(500)], [cart(200)], "browser"],
  ["an exception only here", [thrown], [], "browser"],
  ["a page that fails only here", [goesTo("/", { status: 500 })], [], "browser"],
  ["one of each", [cart(500), thrown], [cart(500)], "both"],
  ["no fault", [cart(200)], [cart(200)], "none"],
  ["a request that was never made there", [cart(500)], [], "unknown", "not_settled"],
  ["a 401 there", [cart(500)], [cart(401)], "unknown", "sign_in"],
  ["a sign-in page", [thrown], [goesTo("/login?next=/")], "unknown", "sign_in"],
  ["another place", [thrown], [goesTo("/welcome")], "unknown", "other_page"],
  ["a bot check", [thrown], [goesTo("/", { status: 403 })], "unknown", "other_page"],
  ["another title", [titled("Inbox"), thrown], [titled("Try us")], "unknown", "other_page"],
])("the verdict on %s", async ([, here, clean, fault, reason]) => {
  const verdict = await judge(load(here), load(clean), 10);
  expect([verdict.fault, verdict.reason]).toEqual([fault, reason]);
});

test("a clean load that did not finish does not clear the site of an exception", async () => {
  expect((await judge(load([thrown]), load([], { reloadError: "It stood still." }), 10)).fault).toBe("unknown");
});
