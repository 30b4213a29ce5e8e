import fc from "fast-check";
import { expect, test } from "vitest";
import { redact, redactBody, redactHeader } from "../../api/contract/redaction/by-name.ts";

test.for([
  [
    "https://a.test/cb?code=0123456789abcdef0&state=1#id_token=x",
    "https://a.test/cb?code=[redacted]&state=1#id_token=[redacted]",
  ],
  ["https://ada:pw@a.test/", "https://ada:[redacted]@a.test/"],
  ['{"user":{"Password":"a\\"b","n":1}}', '{"user":{"Password":"[redacted]","n":1}}'],
  ['{"credentials":[{"a":"]"}],"b":2}', '{"credentials":"[redacted]","b":2}'],
  [
    '[["authorization","Basic X"]] Map(1) {"password" => "X"}',
    '[["authorization","[redacted]"]] Map(1) {"password" => "[redacted]"}',
  ],
  ['{"value":"X","name":"password"}', '{"value":"[redacted]","name":"password"}'],
  ['<meta property="csrf-token" content=X>', '<meta property="csrf-token" content=[redacted]>'],
  ['{"body":"{\\"client_secret\\":\\"x\\"}"}', '{"body":"{\\"client_secret\\":\\"[redacted]\\"}"}'],
  ["/login?next=%2Fa%3Faccess_token%3Dabc", "/login?next=%2Fa%3Faccess_token%3D[redacted]"],
  ['<input type="password" value="x y">', '<input type="password" value="[redacted]">'],
  ["<ns:Password>x</ns:Password>", "<ns:Password>[redacted]</ns:Password>"],
])("%s", ([text, clean]) => expect(redact(text)).toBe(clean));

test.for(["?code=NO&key=name&author=ada", '{"passenger":"ada","token":null}', "SyntaxError: Unexpected token: }"])(
  "%s is left alone",
  (text) => expect(redact(text)).toBe(text),
);

test("counts, lists, cursors and code are not taken for secrets", () => {
  const json =
    '{"total_tokens":40,"tokens":[{"symbol":"ETH"}],"nextPageToken":"abc","fields":["password","email","name"]}';
  expect(redactBody(json, "application/json")).toBe(json);
  expect(redactBody('x?"password":"text"', "text/javascript")).toBe('x?"password":"text"');
});

test("headers and multipart forms", () => {
  expect(["X-Api-Key: k", "Cookie: a=1; b=2", "Accept: */*"].map(redactHeader)).toEqual([
    "X-Api-Key: [redacted]",
    "Cookie: a=[redacted]; b=[redacted]",
    "Accept: */*",
  ]);
  const form = (value) => `--b\r\nContent-Disposition: form-data; name="password"\r\n\r\n${value}\r\n--b--`;
  expect(redactBody(form("x y"), "multipart/form-data")).toBe(form("[redacted]"));
});

test("no secret gets out of JSON, a form or a URL, whatever surrounds it, and JSON stays JSON", () => {
  const name = fc.constantFrom(
    "password",
    "access_token",
    "clientSecret",
    "API-Key",
    "user[password]",
    "refresh_token",
  );
  const secret = fc.tuple(fc.string(), fc.string()).map(([a, b]) => `${a}S3CRET${b}`);
  fc.assert(
    fc.property(name, secret, fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(0, 2), (field, value, around, indent) => {
      const json = JSON.stringify({ around, deep: [{ [field]: value }] }, null, indent);
      const query = String(new URLSearchParams({ a: JSON.stringify(around), [field]: value }));
      const outputs = [
        redactBody(json, "application/json"),
        redactBody(JSON.stringify({ json }), "application/json"),
        redactBody(query, "application/x-www-form-urlencoded"),
        redact(`https://a.test/?${query}`),
      ];
      expect(outputs.join()).not.toContain("S3CRET");
      expect(JSON.parse(outputs[0]).deep).toEqual([{ [field]: "[redacted]" }]);
    }),
    { seed: 1, numRuns: 500 },
  );
});
