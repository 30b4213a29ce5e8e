import { appendFileSync, linkSync, mkdirSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { pdfText } from "../../api/server/files/pdf-text.ts";
import { openSavedFile } from "../../api/server/files/saved-file.ts";
import { pdfOf } from "../harness/pdf.ts";
import { scratch } from "../harness/scratch.ts";

test("a PDF that is scanned, locked or broken says so", async () => {
  const read = (bytes) => pdfText(bytes, Number.POSITIVE_INFINITY);
  expect(await read(pdfOf(["One", "Two"]))).toEqual({ text: "--- page 1\nOne\n\n--- page 2\nTwo" });
  expect(await read(pdfOf([""]))).toEqual({ text: "", note: expect.stringContaining("scan") });
  const hex = `<${"ab".repeat(32)}>`;
  const lock = `/ID[${hex}${hex}]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O${hex}/U${hex}>>`;
  await expect(read(pdfOf(["One"], lock))).rejects.toThrow("locked");
  await expect(read(Buffer.from("<html>"))).rejects.toThrow("no readable PDF");
});

test("only the very file that a browser has just saved is opened", async () => {
  const folder = scratch();
  const [home, path, link] = ["home", "saved", "link"].map((name) => join(folder, name));
  mkdirSync(home);
  for (const file of [path, join(home, "own")]) writeFileSync(file, "abc");
  symlinkSync(path, link);
  const saved = { path, bytes: 3, startedAt: Date.now() - 60_000, endedAt: Date.now() };
  expect(await text(await openSavedFile(saved, home))).toBe("abc");
  const [twice, hidden, backdated] = ["twice", ".keys/key", "backdated"].map((name) => join(folder, name));
  mkdirSync(join(folder, ".keys"));
  for (const file of [hidden, backdated]) writeFileSync(file, "abc");
  linkSync(join(home, "own"), twice);
  writeFileSync(join(home, "single"), "abc");
  symlinkSync(home, join(folder, "way"));
  utimesSync(backdated, new Date(saved.startedAt), new Date(saved.startedAt));
  const others = [
    { path: link },
    { path: join(home, "single") },
    { path: join(folder, "way", "single") },
    { path: twice },
    { path: hidden },
    { path: backdated, endedAt: saved.startedAt + 1_000 },
    { path: folder },
    { bytes: 4 },
    { startedAt: Date.now() + 60_000 },
    { endedAt: Date.now() - 60_000 },
  ];
  for (const other of others)
    await expect(openSavedFile({ ...saved, ...other }, home)).rejects.toMatchObject({ code: "not_found" });
  const opened = await openSavedFile(saved, home);
  appendFileSync(path, "d");
  await expect(text(opened)).rejects.toMatchObject({ code: "not_found" });
});
