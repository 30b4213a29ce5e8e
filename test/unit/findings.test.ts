import { expect, test } from "vitest";
import { diagnoseRecollection } from "../../api/captures/diagnosis/diagnose.ts";

let requests = 0;
function load(url, resourceType, { method = "GET", status, patch, cause } = {}) {
  const about = { time: 0, request: `r${++requests}`, url };
  return [
    { type: "request", ...about, method, resourceType },
    status && { type: "response", ...about, status, patch },
    cause
      ? { type: "loading_failed", ...about, resourceType, cause, error: `ERR_${cause}` }
      : { type: "response_body_unavailable", ...about, reason: "not kept" },
  ].filter(Boolean);
}
const thrown = (text, stack) => ({ type: "exception", time: 0, text, stack });
const diagnose = (...events) => diagnoseRecollection({ events: events.flat(), coverage: "" }, 10);
const findings = (...events) => diagnose(...events).findings;

test("a blocked script leads, then the page's errors, and a missing image comes last", () => {
  expect(
    findings(
      load("/logo.png", "image", { status: 404 }),
      { type: "console", level: "error", text: "Logged" },
      { type: "console", level: "warn", text: "Only a warning" },
      thrown("Thrown"),
      load("/ads.js", "script", { cause: "blocked_by_extension" }),
    ).map(({ evidence }) => evidence),
  ).toEqual(["ERR_blocked_by_extension", "Thrown", "Logged", "HTTP 404"]);
});

test("a request fails once, and a script that the browser tries again counts once", () => {
  expect(
    findings(
      load("/api", "fetch", { status: 500, cause: "connection" }),
      load("/app.js", "script", { cause: "dns" }),
      load("/app.js", "script", { cause: "dns" }),
    ),
  ).toMatchObject([
    { cause: "dns", count: 1 },
    { cause: "http_error", count: 1 },
  ]);
});

test("routine failures are no finding, but a request that the page cancels is", () => {
  const [begin, cancel] = load("/poll", "fetch", { cause: "aborted_by_page" });
  expect(
    findings(
      load("/favicon.ico", "image", { status: 404 }),
      load("/film", "media", { cause: "aborted_by_page" }),
      load("/api", "fetch", { method: "OPTIONS", cause: "cors" }),
      load("/moved", "fetch", { status: 399 }),
      ...[begin, load("/next", "document", { status: 200 }), cancel],
    ),
  ).toEqual([]);
  expect(findings(begin, cancel)).toMatchObject([{ cause: "aborted_by_page", urls: ["/poll"] }]);
});

test("a patch is named as the cause, or beside it", () => {
  expect(
    findings(
      load("/a", "fetch", { status: 503, patch: "p1" }),
      { type: "modified", url: "/b", patch: "p2" },
      load("/b", "fetch", { cause: "cors" }),
    ),
  ).toMatchObject([{ cause: "cors", evidence: "ERR_cors, under patch p2" }, { cause: "patched" }]);
});

test("errors that differ only in their numbers are one finding", () => {
  expect(findings(thrown("No row 1"), thrown("No row 22"))).toMatchObject([{ evidence: "No row 1", count: 2 }]);
});

test("whatever is left out is said to be: URLs, stack lines and kinds of error", () => {
  const [many] = findings(...Array.from({ length: 11 }, (_, n) => load(`/${n}`, "fetch", { cause: "dns" })));
  expect([many.count, many.urls.length, many.moreUrls]).toEqual([11, 10, true]);
  expect(findings(thrown("Deep", "at f\n".repeat(20)))[0].stack).toBe(`${"at f\n".repeat(8)}…`);
  const kinds = Array.from({ length: 1_002 }, (_, n) => thrown(String.fromCodePoint(0x4e00 + n)));
  expect(diagnose(kinds)).toMatchObject({ total: 1_000, coverage: "2 further errors are not grouped." });
});
