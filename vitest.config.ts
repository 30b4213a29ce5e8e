import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { LongestFirst } from "./test/harness/longest-first.ts";

const browser = (name: string) => ({
  extends: true as const,
  test: { name, include: ["test/browser/*.test.ts", `test/browser/${name}/*.test.ts`], provide: { browser: name } },
});

const runtime = (name: string) => ({
  extends: true as const,
  test: { name, include: ["test/api/*.test.ts", "test/runtimes/*.test.ts"], env: { PILLION_TEST_RUNTIME: name } },
});

export default defineConfig({
  // The software in test/node_modules brings other versions of this one.
  resolve: { dedupe: ["commander"] },
  test: {
    globalSetup: "test/harness/setup.ts",
    setupFiles: "test/harness/each-file.ts",
    // About one file at a time is waiting on a clock, and needs no core.
    maxWorkers: Math.min(availableParallelism(), 6) + 1,
    sequence: { sequencer: LongestFirst },
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 20_000, interval: 25 } },
    projects: [
      { extends: true, test: { name: "unit", include: ["test/unit/**/*.test.ts"] } },
      { extends: true, test: { name: "package", include: ["test/package/*.test.ts"] } },
      runtime("node"),
      runtime("bun"),
      runtime("deno"),
      browser("firefox"),
      browser("chromium"),
    ],
  },
});
