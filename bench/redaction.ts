import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { transformSync } from "esbuild";
import { knownSecrets } from "../api/contract/redaction/known-secrets.ts";
import { redactBody, redactHeader, redactUrl } from "../api/contract/redaction/redact.ts";
import { hostileUnits, repeated } from "../test/unit/redaction/hostile.ts";
import { median, table } from "./measure.ts";

const digest = (seed) => createHash("sha256").update(String(seed)).digest("base64url");
const page = {
  values: ["correct horse 9", "4242 4242 4242 4242", "737"],
  cookies: Array.from({ length: 20 }, (_, index) => `c${index}=${digest(index)}`),
  names: ["user[pw]"],
};

/** The median in ms of CPU time, which other work on the machine disturbs less than it does the clock. */
function cpuMs(work, rounds = 9) {
  work();
  return median(
    Array.from({ length: rounds }, () => {
      const start = process.cpuUsage();
      work();
      const { user, system } = process.cpuUsage(start);
      return (user + system) / 1000;
    }),
  );
}

export function redaction() {
  const known = knownSecrets(page);
  const rows = Array.from({ length: 10_000 }, (_, id) => ({
    id,
    key: digest(`row ${id}`),
    url: `https://shop.test/items/${id}?page=2`,
    text: id % 10 ? "A plain description of the thing that is for sale." : 'Two lines,\nand a "quote".',
    price: id * 1.25,
    ...(id % 100 ? {} : { access_token: digest(-id) }),
  }));
  const minified = (file) => transformSync(readFileSync(file, "utf8"), { minify: true }).code;
  const bodies = [
    ["JSON: an API's rows", "application/json", JSON.stringify(rows)],
    ["JSON: package-lock.json", "application/json", readFileSync("package-lock.json", "latin1").repeat(10)],
    ["JSON inside a JSON string", "application/json", JSON.stringify([JSON.stringify(rows)])],
    ["Minified script: acorn", "text/javascript", minified("node_modules/acorn/dist/acorn.js").repeat(15)],
    ["Minified script: esbuild's API", "text/javascript", minified("node_modules/esbuild/lib/main.js").repeat(40)],
  ];
  const speed = (body, type, secrets, rounds?) =>
    body.length / 1000 / cpuMs(() => redactBody(body, type, secrets), rounds);
  table(
    "Redacting a body, in MB/s",
    ["Body", "No known values", "23 known values"],
    bodies.map(([name, type, body]) => [name, speed(body, type, undefined), speed(body, type, known)]),
  );

  const calls = {
    "A URL": () => redactUrl("https://shop.test/api/items/1234?page=2&sort=price", known),
    "A URL with a secret": () => redactUrl("https://shop.test/cb?next=%2Fcart&access_token=abc123", known),
    "A header": () => redactHeader("Content-Type: application/json; charset=utf-8", known),
  };
  table(
    "Redacting a short string, in µs",
    ["Call", "Time"],
    [
      ...Object.entries(calls).map(([name, call]) => [name, cpuMs(() => Array.from({ length: 5000 }, call)) / 5]),
      ["Compiling the known values", cpuMs(() => knownSecrets(page)) * 1000],
    ],
  );

  const hostile = hostileUnits.flatMap((unit) =>
    ["text/plain", "text/html", "text/javascript"].map((type) => [
      `\`${unit}\` as ${type}`,
      ...[25_000, 100_000].map((chars) => speed(repeated(unit, chars), type, known, 1)),
    ]),
  );
  table(
    "The slowest hostile bodies, in MB/s",
    ["Repeated text", "25 KB", "100 KB"],
    hostile.sort((a, b) => a[2] - b[2]).slice(0, 5),
  );
}
