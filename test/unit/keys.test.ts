import { expect, test } from "vitest";
import { parseKey, strokesOf } from "../../extension/rules/keys.ts";
import { findChoice, showsChoice, tookValue } from "../../extension/rules/values.ts";

test.for([
  ["Shift+3", { key: "#", code: "Digit3", text: "#", modifiers: ["Shift"] }],
  ["Digit5", { key: "5", code: "Digit5", text: "5", modifiers: [] }],
  ["Shift+KeyA", { key: "A", code: "KeyA", text: "A" }],
  ["shift+slash", { key: "?", code: "Slash" }],
  ["Shift+ß", { key: "ß" }],
  ["ControlOrMeta+a", { key: "a", text: undefined, modifiers: ["Control"] }],
  ["ControlLeft++", { key: "+", code: "Equal" }],
])("%s is read", ([written, key]) => {
  expect(parseKey(written)).toMatchObject(key);
});

test("ControlOrMeta is Meta on a Mac, and does not reach the clipboard by a key's code", () => {
  expect(parseKey("ControlOrMeta+a", "Mozilla/5.0 (Macintosh)").modifiers).toEqual(["Meta"]);
  expect(() => parseKey("ControlOrMeta+KeyV")).toThrow(/clipboard/);
});

test.for([
  [
    "Control+Shift+k",
    [
      "v Control Control",
      "v Shift Control,Shift",
      "v K Control,Shift",
      "^ K Control,Shift",
      "^ Shift Control",
      "^ Control ",
    ],
  ],
  ["Alt", ["v Alt Alt", "^ Alt "]],
])("the strokes of %s", ([written, strokes]) => {
  expect(
    strokesOf(parseKey(written)).map(({ down, key, modifiers }) => `${down ? "v" : "^"} ${key} ${modifiers}`),
  ).toEqual(strokes);
});

test("an option is named by its whole label, value or first line, and never by a part", () => {
  const choices = [
    { label: "Papua New Guinea", value: "pg" },
    { label: "bug It is broken", heading: "bug" },
  ];
  expect(
    ["PAPUA  new guinea", "pg", "Bug", "Guinea"].map((text) => choices.indexOf(findChoice(choices, text))),
  ).toEqual([0, 0, 1, -1]);
});

test("a combobox has taken an option only if it shows that one", () => {
  expect(showsChoice({ label: "Guinea" }, ["Papua New Guinea"], ["Papua New Guinea"])).toBe(false);
  expect(showsChoice({ label: "Guinea" }, ["Choose"], ["Ghana"])).toBe(false);
  expect(showsChoice({ label: "Ghana (+233)" }, ["+233"], ["+1"])).toBe(true);
});

test("a date may gain leading zeros, but not change", () => {
  expect(["01/02/2026", "10/02/2026"].map((held) => tookValue("1/2/2026", held))).toEqual([true, false]);
});
