import { parse } from "acorn";
import fc from "fast-check";
import { expect, test } from "vitest";
import { knownSecrets } from "../../../api/contract/redaction/known-secrets.ts";
import { redact, redactBody, redactUrl } from "../../../api/contract/redaction/redact.ts";
import { card, form, html, json, jwt, lookAlikes, random, script, secrets, text } from "./corpus.ts";
import { hostileUnits, repeated } from "./hostile.ts";

const check = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 400 });
const padding = fc.string({ unit: fc.constantFrom(..."ab1 \"'\\/%&<>+=#?:,{}[]é😀"), maxLength: 5 });
const secret = fc.tuple(padding, padding).map(([a, b]) => `${a}S3CRET77${b}`);
const layers = fc.array(
  fc.constantFrom(
    (inner) => JSON.stringify({ a: inner }),
    (inner) =>
      JSON.stringify([inner]).replace(/[^ -~]|[<>&]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`),
    (inner) => `/a?b=${encodeURIComponent(inner)}&c=1`,
    (inner) => String(new URLSearchParams({ b: inner })),
    (inner) => `<a b="${inner.replace(/[&<>"']/g, (c) => `&#${c.charCodeAt(0)};`)}">`,
  ),
  { maxLength: 3 },
);
const wrap = (inner, wrappers) => wrappers.reduce((sofar, wrapper) => wrapper(sofar), inner);

test("a secret under its name never comes out", () => {
  const name = fc.constantFrom("password", "access_token", "clientSecret", "API-Key", "user[password]");
  check(name, secret, fc.jsonValue({ maxDepth: 2 }), layers, (field, value, around, wrappers) => {
    const body = JSON.stringify({ around, deep: [{ [field]: value }] });
    const query = String(new URLSearchParams({ a: JSON.stringify(around), [field]: value }));
    expect(JSON.parse(redactBody(body, json).text).deep).toEqual([{ [field]: "[redacted]" }]);
    expect([redact(wrap(body, wrappers)), redactBody(query, form).text, redactUrl(`/?${query}`)].join()).not.toContain(
      "S3CRET",
    );
  });
});

test("a known value never comes out, under any layers of escapes", () => {
  check(secret, layers, (value, wrappers) => {
    const known = knownSecrets({ values: [value] });
    const sent = wrap(value, wrappers);
    expect(redact(sent, known)).not.toContain("S3CRET");
    expect(redactBody(Buffer.from(sent).toString("latin1"), text, known).text).not.toContain("S3CRET");
  });
});

test("a known value never comes out of base64 or hex", () => {
  check(
    secret,
    padding,
    padding,
    fc.constantFrom("base64", "base64url", "hex"),
    layers,
    (value, a, b, encoding, wrappers) => {
      const sent = wrap(Buffer.from(a + value + b).toString(encoding), wrappers);
      const rest = redact(sent, knownSecrets({ values: [value] })).replace("[redacted]", "");
      expect(sent.length - rest.length).toBeGreaterThanOrEqual((Buffer.byteLength(value) * 4) / 3);
    },
  );
});

const fragment = fc.constantFrom(
  ...hostileUnits,
  ...[...secrets, ...lookAlikes].map(([, sample]) => sample.replace(/[«»‹›]/g, "")),
  ...[jwt, card, random(20), "hunter22", "\n", "'", "`", ",", ":", "]", "}", "</token>", "]]>"],
);
const tricky = fc.array(fragment, { maxLength: 4 }).map((parts) => parts.join(""));
const known = knownSecrets({ values: ["hunter22", "482913", "npassword", "737"], names: ["p"] });

test("JSON stays JSON of the same shape", () => {
  const key = fc.constantFrom("password", "token", "cvv", "api_keys", "auth", "name", "value", "p", "a");
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(tricky, fc.constantFrom(482913, -482913, 1.482913, Number(card), null)),
      fc.array(tie("tree"), { maxLength: 4 }),
      fc.dictionary(key, tie("tree"), { maxKeys: 4 }),
    ),
  }));
  const shape = (value) =>
    value && typeof value === "object" ? Object.entries(value).map(([k, v]) => [k, shape(v)]) : 0;
  check(fc.array(tree), fc.constantFrom(0, 2), (value, indent) => {
    expect(shape(JSON.parse(redactBody(JSON.stringify(value, null, indent), json, known).text))).toEqual(shape(value));
  });
});

test("JavaScript stays valid, and every token keeps its line and column", () => {
  const literal = fc.oneof(
    tricky.map((value) => JSON.stringify(value)),
    tricky.map((value) => `'${value.replace(/['\\]/g, "\\$&").replace(/\r?\n/g, "\\n")}'`),
    tricky.map((value) => `\`${value.replace(/[`\\$]/g, "\\$&")}\``),
    fc.constantFrom("t.a1", "hunter22", "482913", card, "/token:'/"),
  );
  const statement = fc
    .tuple(
      fc.constantFrom("password=A+B", "x={token:A,'cvv':B}", "f(A,B)", "x?A:B", "x={auth:[A,B]}"),
      literal,
      literal,
    )
    .map(([template, a, b]) => template.replace(/[AB]/g, (slot) => (slot === "A" ? a : b)));
  const places = (code) => {
    const onToken = [];
    parse(code, { ecmaVersion: "latest", locations: true, onToken });
    return onToken.map(({ loc }) => `${loc.start.line}:${loc.start.column}`).join();
  };
  check(fc.array(statement, { maxLength: 5 }), (statements) => {
    const code = statements.join(";");
    expect(places(redactBody(code, script, known).text)).toBe(places(code));
  });
});

test("text with no secret is unchanged", () => {
  check(fc.oneof(fc.json(), fc.lorem(), fc.webUrl({ withQueryParameters: true })), layers, (plain, wrappers) => {
    const sent = wrap(plain, wrappers);
    for (const type of [json, form, html, script])
      expect(redactBody(sent, type, known)).toEqual({ text: sent, count: 0 });
  });
});

/** Counts the characters that `work` reads or moves a pattern over. Backtracking is timed in the benchmark. */
function steps(work) {
  let count = 0;
  const { exec } = RegExp.prototype;
  const { charCodeAt } = String.prototype;
  RegExp.prototype.exec = function (input) {
    const from = this.global || this.sticky ? this.lastIndex : 0;
    const match = exec.call(this, input);
    count += 1 + (match ? match.index + match[0].length - from : this.sticky ? 0 : input.length - from);
    return match;
  };
  String.prototype.charCodeAt = function (index) {
    count++;
    return charCodeAt.call(this, index);
  };
  try {
    work();
  } finally {
    RegExp.prototype.exec = exec;
    String.prototype.charCodeAt = charCodeAt;
  }
  return count;
}

test.for(hostileUnits)("four times as much of %j takes about four times the steps", (unit) => {
  const long = knownSecrets({ values: [`${repeated("a", 5000)}1`] });
  for (const type of [text, form, html, script]) {
    const [small, large] = [2000, 8000].map((chars) => steps(() => redactBody(repeated(unit, chars), type, long)));
    expect(large / small).toBeLessThan(6);
  }
});
