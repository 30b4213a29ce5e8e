import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";
import { operations } from "../../api/contract/operations.ts";
import { openApiDocument } from "../../api/server/docs/openapi.ts";
import { toYaml } from "../../api/server/docs/to-yaml.ts";

const platformMay = [
  "background/",
  "content/",
  "page/",
  "rules/",
  "platform/platform.ts",
  "platform/console-memory.ts",
  "platform/patch-marks.ts",
].map((path) => `extension/${path}`);

/** What each folder may import, besides itself and the contract. The first matching row counts. */
const mayImport = {
  "api/contract/": [],
  "api/compact/": [],
  "api/home/": [],
  "api/runtime/": [],
  "api/launch/": ["api/home/"],
  "api/client/": ["api/home/"],
  "api/mcp/": ["api/compact/"],
  "api/setup/": ["api/client/", "api/home/"],
  "api/server/": ["api/home/", "api/runtime/", "api/mcp/"],
  "api/wallet/": ["api/server/wallet.ts"],
  "api/cli/": ["api/"],
  "extension/rules/": [],
  "extension/page/": [],
  "extension/popup/": [],
  "extension/wallet/": ["extension/background/", "extension/rules/", "extension/platform/platform.ts"],
  "extension/content/": ["extension/rules/"],
  "extension/background/": [
    "extension/rules/",
    "extension/page/",
    "extension/platform/platform.ts",
    "extension/content/protocol.ts",
    "extension/popup/protocol.ts",
    "extension/wallet/pages.ts",
  ],
  "extension/platform/chromium/": platformMay,
  "extension/platform/firefox/": platformMay,
  "extension/platform/": [
    "extension/background/",
    "extension/content/protocol.ts",
    "extension/page/",
    "extension/rules/",
  ],
};

const imports = ["api", "extension"].flatMap((top) =>
  readdirSync(top, { recursive: true })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => `${top}/${name.replaceAll("\\", "/")}`)
    .flatMap((file) =>
      Array.from(readFileSync(file, "utf8").matchAll(/(?:from |import\()"([^"]+)"/g), ([, to]) => [
        file,
        to.startsWith(".") ? posix.join(posix.dirname(file), to) : to,
      ]),
    ),
);

test("folders import only what they may", () => {
  const breaches = imports.filter(([file, to]) => {
    const [own, others] = Object.entries(mayImport).find(([folder]) => file.startsWith(folder));
    return /^(api|extension)\//.test(to) && ![own, "api/contract/", ...others].some((folder) => to.startsWith(folder));
  });
  expect(breaches).toEqual([]);
  expect(imports.filter(([, to]) => to === "@hono/node-ws").map(([file]) => file)).toEqual(["api/runtime/listen.ts"]);
});

test("openapi.yaml is current; `npm run openapi` writes it", () => {
  expect(readFileSync("openapi.yaml", "utf8")).toBe(toYaml(openApiDocument()));
});

test.for(Object.entries(operations))("the example of %s is valid", ([, { input, example }]) => {
  expect(input.safeParse(example).error).toBeUndefined();
});
