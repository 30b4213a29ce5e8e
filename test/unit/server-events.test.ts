import fc from "fast-check";
import { expect, test } from "vitest";
import { limits } from "../../api/contract/limits.ts";
import { serverEventReader } from "../../extension/rules/server-events.ts";

const bytesOf = (text) => new TextEncoder().encode(text);

test.each([
  ["data: one\n\r\ndata: two\n\ndata\n\n", [{ text: "one" }, { text: "two" }, { text: "" }]],
  ["\ufeffevent: tick\r\ndata: é\r\ndata:  😀\r\n\r\n", [{ name: "tick", text: "é\n 😀" }]],
  ["data:a\r\rdata:b\r\r", [{ text: "a" }, { text: "b" }]],
  [": comment\n\nevent: empty\n\nid: 1\ndata: x\n\ndata: unfinished\n", [{ text: "x" }]],
])("%j gives the same events wherever it is split", (stream, expected) => {
  const bytes = bytesOf(stream);
  const property = fc.property(fc.array(fc.nat(bytes.length)), (cuts) => {
    const read = serverEventReader();
    const ends = [...cuts.sort((a, b) => a - b), bytes.length];
    expect(ends.flatMap((end, at) => read(bytes.subarray(ends[at - 1] ?? 0, end)))).toEqual(expected);
  });
  fc.assert(property, { seed: 1 });
});

test("an event that never ends is handed over at the limit, and the stream goes on", () => {
  const read = serverEventReader();
  expect(read(bytesOf(`data: ${"x".repeat(limits.bodyBytes - 6)}`))).toEqual([]);
  expect(read(bytesOf("x")).map(({ text }) => text.length)).toEqual([limits.bodyBytes - 5]);
  expect(read(bytesOf("xx\n\ndata: next\n\n"))).toEqual([{ text: "next" }]);
});

test("heartbeats do not count towards the limit of the event after them", () => {
  const read = serverEventReader();
  read(bytesOf(`:${" ".repeat(limits.bodyBytes - 5)}\n\n`));
  expect([...read(bytesOf("data: wh")), ...read(bytesOf("ole\n\n"))]).toEqual([{ text: "whole" }]);
});
