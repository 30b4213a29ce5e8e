import { expect, test } from "vitest";
import { knownSecrets } from "../../../api/contract/redaction/known-secrets.ts";
import {
  redact,
  redactBody,
  redactHeader,
  redactProse,
  redactUrl,
  redactValue,
} from "../../../api/contract/redaction/redact.ts";
import { card, form, json, jwt, lookAlikes, random, script, secrets, text } from "./corpus.ts";

function expectRedacted(type, sample, known?) {
  const clean = sample
    .replace(/«[^»]*»/g, "[redacted]")
    .replace(/‹([^›]*)›/g, (_, secret) =>
      secret.replace(/.+/g, ({ length }) => (length < 8 ? "" : "REDACTED").padEnd(length, "_")),
    );
  const count = sample.match(/[«‹]/g)?.length ?? 0;
  expect(redactBody(sample.replace(/[«»‹›]/g, ""), type, known)).toEqual({ text: clean, count });
  expect(redactBody(clean, type, known)).toEqual({ text: clean, count: 0 });
}

test.for(secrets)("only the secrets go from %s: %s", ([type, sample]) => expectRedacted(type, sample));
test.for(lookAlikes)("nothing goes from %s: %s", ([type, sample]) => expectRedacted(type, sample));

const known = knownSecrets({
  values: ["hunter2", "737", "1", "true", "en-US", "password", "482913"],
  cookies: [`id=${random(40)}`, "theme=dark", "lang=en-US"],
  names: ["f[7]"],
});

test.for([
  [json, '{"p":"«hunter2»","list":["«hunter2»"],"c":"«737»"}'],
  [json, '{"id":"737","n":737,"a":"Boeing 737","b":"1","c":"true","d":"en-US","e":"dark","type":"password"}'],
  [form, "q=«hunter2»&f%5B7%5D=«x»&page=737&lang=en-US&t=17482913000"],
  [text, `theme=«dark»; id=«${random(40)}»; lang=«en-US»`],
  [text, `Cut short: «${random(35)}»…`],
  [text, "Your code is «482913». Change your password."],
  [script, 'hunter2(737,"737","‹hunter2›")'],
])("known values in %s: %s", ([type, sample]) => expectRedacted(type, sample, known));

test("a number in JSON becomes a string, at any depth", () => {
  const inner = `{"cvv":123,"card":${card},"n":482913}`;
  const clean = '{"cvv":"[redacted]","card":"[redacted]","n":"[redacted]"}';
  expect(redact(inner, known)).toBe(clean);
  expect(redact(JSON.stringify({ inner }), known)).toBe(JSON.stringify({ inner: clean }));
});

test("in a page's text, names count only in URLs", () => {
  const prose = (hidden) => `Password: 8 letters. token = "x1". See /a?token=${hidden} or ${hidden}`;
  expect(redactProse(prose("hunter2"), known)).toBe(prose("[redacted]"));
});

test("headers", () => {
  const lines = [
    "X-Api-Key: «k»",
    "Authentication: «k»",
    "Cookie: a=«1»; b=«2»",
    "Set-Cookie: a=«1»; Path=/",
    `Sec-WebSocket-Protocol: chat, «${jwt}»`,
    "Referer: https://a.test/?q=«hunter2»",
    "Access-Control-Allow-Credentials: true",
    'WWW-Authenticate: Bearer realm="api"',
  ];
  expect(lines.map((line) => redactHeader(line.replace(/[«»]/g, ""), known))).toEqual(
    lines.map((line) => line.replace(/«[^»]*»/g, "[redacted]")),
  );
});

test("a URL's value ends only at the next parameter", () => {
  expect(redactUrl('https://a.test/?password=a "b&c=1')).toBe("https://a.test/?password=[redacted]&c=1");
});

test("an event is redacted at any depth, and keeps its type", () => {
  const event = (secret) => ({
    type: "request",
    a: [{ b: secret, password: secret, headers: [`X-Token: ${secret}`] }],
  });
  expect(redactValue(event(jwt), knownSecrets({ values: ["request"] }))).toEqual(event("[redacted]"));
});
