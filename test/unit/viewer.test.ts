import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { limits } from "../../api/contract/limits.ts";
import { ViewerAccess } from "../../api/server/access/viewer-access.ts";
import { indentJson } from "../../viewer/capture/indent-json.ts";
import { filterRows, Rows } from "../../viewer/capture/rows.ts";
import { between } from "../../viewer/ui/format.ts";

const indented = (json) =>
  indentJson(json)
    ?.map(({ text }) => text)
    .join("");

test("JSON is indented as JSON.stringify would, with each value as it was written", () => {
  fc.assert(
    fc.property(
      fc.jsonValue({ maxDepth: 5 }),
      (value) => indented(JSON.stringify(value)) === JSON.stringify(value, null, 2),
    ),
    { seed: 1 },
  );
  expect(indented("[12345678901234567890,1.10]")).toBe("[\n  12345678901234567890,\n  1.10\n]");
  expect(indented('{"cut":')).toBeUndefined();
});

test("a request's events are one row, and no filter hides a gap", () => {
  const rows = new Rows();
  const about = { request: "r1", url: "https://a.test/caf%C3%A9" };
  for (const [seq, event] of [
    { type: "request", ...about, method: "GET", resourceType: "fetch" },
    { type: "console", level: "log", text: "Hello" },
    { type: "response", ...about, status: 503 },
    { type: "gap", lost: 3, reason: "too many" },
  ].entries())
    rows.add({ seq, time: seq, ...event });
  const ids = (kind, text) => filterRows(rows.all, { kind, text }).map(({ id }) => id);
  expect(ids("All", "")).toEqual(["r1", "1", "3"]);
  for (const text of ["503", "CAFÉ", "get*caf"]) expect(ids("All", text)).toEqual(["r1", "3"]);
  expect(ids("Errors", "")).toEqual(["r1", "3"]);
  expect(ids("Console", "hello")).toEqual(["1", "3"]);
});

test("no part of a request takes less than no time", () => {
  expect([between({ time: 11 }, { time: 7 }), between({ time: 7 }, { time: 11 })]).toEqual(["0 ms", "4 ms"]);
});

test("a sign-in code expires", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const access = new ViewerAccess();
  const [early, late] = [access.issueCode(), access.issueCode()];
  vi.advanceTimersByTime(limits.viewerCodeMs - 1);
  expect(access.redeem(early)).toBe(access.token);
  vi.advanceTimersByTime(1);
  expect(() => access.redeem(late)).toThrow("expired");
});
