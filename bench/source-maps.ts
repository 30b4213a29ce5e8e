import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { project } from "../test/harness/bundlers.ts";
import { median, table } from "./measure.ts";

const rounds = 5;
const frames = 10;

/** Runs in a process of its own, so that its peak memory is the mapping's. It prints what it measured. */
const measuring = (folder) => `
  import { readFile } from "node:fs/promises";
  import { traceLocally } from "./api/captures/source-maps/local-maps.ts";
  const { positions } = JSON.parse(process.argv[2]);
  const folder = ${JSON.stringify(folder)};
  const [idle, start] = [process.memoryUsage.rss(), performance.now()];
  const traced = await traceLocally(folder, positions[0].url, positions, () => readFile(folder + "/main.js", "utf8"));
  const ms = performance.now() - start;
  if (!traced.every(({ code }) => code?.includes("throw"))) throw new Error(JSON.stringify(traced));
  console.log(JSON.stringify({ ms, mb: (process.resourceUsage().maxRSS * 1024 - idle) / 1e6 }));`;

/** A minified bundle of many copies of a real parser, and places in it that throw, spread from first to last. */
function build(copies) {
  const source = readFileSync("node_modules/acorn/dist/acorn.js", "utf8");
  const names = Array.from({ length: copies }, (_, index) => `src/parser${index}.cjs`);
  const entry = names.map((name) => `import "./${name}";`).join("\n");
  const root = project({ "main.js": entry, ...Object.fromEntries(names.map((name) => [name, source])) });
  const folder = join(root, "dist");
  const options = { bundle: true, minify: true, sourcemap: true };
  buildSync({ ...options, entryPoints: [join(root, "main.js")], outdir: folder });
  const throws = readFileSync(join(folder, "main.js"), "utf8")
    .split("\n")
    .flatMap((text, line) => Array.from(text.matchAll(/throw new /g), ({ index }) => [line + 1, index + 1]));
  const positions = Array.from({ length: frames }, (_, index) => {
    const [line, column] = throws[Math.round((index * (throws.length - 1)) / (frames - 1))];
    return { url: "https://shop.test/main.js", line, column };
  });
  return { folder, positions };
}

export function sourceMaps() {
  const { folder, positions } = build(52);
  const program = join(folder, "measure.mjs");
  const stdin = { contents: measuring(folder), resolveDir: process.cwd() };
  buildSync({ stdin, bundle: true, platform: "node", format: "esm", outfile: program });
  const runs = Array.from({ length: rounds }, () =>
    JSON.parse(execFileSync(process.execPath, [program, JSON.stringify({ positions })], { encoding: "utf8" })),
  );
  const megabytes = (name) => statSync(join(folder, name)).size / 1e6;
  table(
    `Mapping a stack of ${frames} frames`,
    ["Map, MB", "Script, MB", "Time, ms", "Added memory at the peak, MB"],
    [
      [
        megabytes("main.js.map"),
        megabytes("main.js"),
        ...["ms", "mb"].map((key) => median(runs.map((run) => run[key]))),
      ],
    ],
  );
}
