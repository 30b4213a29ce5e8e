import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readLog } from "../../api/captures/log-reader.ts";
import { scratch } from "../harness/scratch.ts";

test("every whole event is read, every damaged line is counted, and a torn last line is neither", async () => {
  const path = join(scratch(), "events.jsonl");
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.constant("é".repeat(200_000)));
  const good = text.map((words) => ({ seq: 1, type: "console", text: words }));
  const bad = fc.constantFrom("null", "{", '{"seq":"1"}', "\0\0", "7");
  const property = fc.asyncProperty(
    fc.array(fc.oneof(good, bad), { maxLength: 6 }),
    good,
    fc.nat(),
    async (lines, last, cut) => {
      const torn = Buffer.from(JSON.stringify(last));
      const whole = lines.map((each) => `${typeof each === "string" ? each : JSON.stringify(each)}\n`).join("");
      writeFileSync(path, Buffer.concat([Buffer.from(whole), torn.subarray(0, cut % torn.length)]));
      const read = { events: [], damaged: 0 };
      for await (const { events, damaged } of readLog(path))
        Object.assign(read, { events: [...read.events, ...events], damaged: read.damaged + damaged });
      expect(read).toEqual({
        events: lines.filter((each) => typeof each !== "string"),
        damaged: lines.filter((each) => typeof each === "string").length,
      });
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
