import { expect, onTestFinished, test, vi } from "vitest";
import { limits } from "../../api/contract/limits.ts";
import { knownSecrets } from "../../api/contract/redaction/known-secrets.ts";
import { redact } from "../../api/contract/redaction/redact.ts";
import { Signal } from "../../extension/background/lifetime/signal.ts";
import { finishDelivery, finishEvent, redactAnswer } from "../../extension/background/secrets/exit.ts";
import { SecretMemory } from "../../extension/background/secrets/memory.ts";
import { Secrets } from "../../extension/background/secrets/secrets.ts";
import { withMargin } from "../../extension/rules/margin.ts";
import { shortenSafely } from "../../extension/rules/safe-cuts.ts";
import { secretKindOf } from "../../extension/rules/secret-fields.ts";

const plain = {
  type: "text",
  autocomplete: "",
  names: [],
  label: "",
  group: "",
  className: "",
  maxLength: -1,
  value: "",
};

test.for([
  [{ autocomplete: "billing cc-number" }, "card"],
  [{ names: ["card[number]"] }, "card"],
  [{ names: ["cvv2"] }, "card"],
  [{ label: "Security code" }, "card"],
  [{ names: ["otp_code"] }, "code"],
  [{ label: "Enter the 6-digit code" }, "code"],
  [{ names: ["2fa"] }, "code"],
  [{ label: "Word 3", group: "Your recovery phrase" }, "recovery"],
  [{ names: ["newPassword"] }, "password"],
  [{ label: "PIN" }, "password"],
  [{ label: "Card PIN code" }, "password"],
  [{ type: "hidden", names: ["csrf_token"] }, "token"],
  [{ label: "PIN code", names: ["pin"], value: "560001" }, undefined],
  [{ names: ["pincode"] }, undefined],
  [{ type: "textarea", names: ["signature"] }, undefined],
  [{ label: "Name on card" }, undefined],
  [{ label: "Promo code" }, undefined],
  [{ label: "Password hint" }, undefined],
  [{ type: "email", names: ["forgot-password-email"] }, undefined],
])("a field with %j holds %s", ([facts, kind]) => {
  expect(secretKindOf({ ...plain, ...facts })).toBe(kind);
});

const secret = "Otter9plum7Vx2";
const known = knownSecrets({ values: [secret, "request"] });

test("a field that nobody listed is redacted at any depth, and pillion's own words are not", () => {
  const answer = { type: "request", later: [{ deep: `a ${secret}` }], base64: secret };
  expect(redactAnswer(answer, { raw: ["base64"] }, known)).toEqual({ ...answer, later: [{ deep: "a [redacted]" }] });
});

test("a Markdown link whose address is redacted keeps its end", () => {
  const answer = { text: "[Home](http://site.test/?token=[redacted]), then more" };
  expect(redactAnswer(answer, { prose: ["text"] }, known)).toEqual(answer);
});

test.for([
  ["(see http://site.test/?token=k5Wn8Bq3).", "(see http://site.test/?token=[redacted])."],
  ["[Home](http://site.test/?token=k5Wn8Bq3), then", "[Home](http://site.test/?token=[redacted]), then"],
  ["at http://site.test/?password=k5(Wn8)", "at http://site.test/?password=[redacted]"],
])("the bracket after an address stays, and one in its secret goes: %s", ([text, clean]) => {
  expect(redactAnswer({ text, line: text }, { prose: ["text"] }, known)).toEqual({ text: clean, line: clean });
});

test("no cut leaves the start of a secret", () => {
  const line = (text) => finishEvent({ type: "console", time: 0, level: "log", text }, known);
  expect(line(".".repeat(limits.consoleChars - 5) + secret).text).toMatch(/\.\[reda$/);
  // Redaction shortens this line so much that the place where the page's hook cut it would come within the limit.
  const many = `${secret} `.repeat(10_000).slice(0, withMargin(limits.consoleChars));
  expect(line(many).text).not.toContain("O");
  const event = {
    type: "response_body",
    time: 0,
    request: "r1",
    url: "",
    body: { contentType: "text/plain", size: 0 },
  };
  const stored = finishDelivery({ event, bytes: ".".repeat(limits.bodyBytes - 5) + secret }, known);
  expect(atob(stored.data).slice(-6)).toBe(".[reda");
  expect(stored.event.body).toMatchObject({ redacted: 1, truncated: "cut at 10 MB" });
  expect(shortenSafely("Signed in as k5Wn8Bq3Zr6Jt1Mx4Fc7", 25)).toBe("Signed in as …");
});

test("a value is remembered after its field is emptied, and the steps of typing it are not", () => {
  const memory = new SecretMemory();
  const document = {};
  const steps = Array.from(secret, (_, index) => secret.slice(0, index + 1));
  for (const value of [...steps, ...steps.toReversed()]) memory.fieldsHold(document, 1, { values: [value], names: [] });
  memory.fieldsHold(document, 1, { values: [], names: [] });
  expect(memory.values).toEqual([secret]);
  expect(redact("Otter9plum", memory.known(1))).toBe("Otter9plum");
  expect(redact("Otter9plum", memory.known(1, "drafts"))).toBe("[redacted]");
});

test("only the newest values are kept", () => {
  const memory = new SecretMemory();
  for (let count = 0; count <= limits.secretValues; count++) {
    const document = {};
    memory.fieldsHold(document, 1, { values: [`${count}-value`], names: [] });
    memory.documentGone(document);
  }
  expect([memory.values.length, memory.values[0]]).toEqual([limits.secretValues, "1-value"]);
});

test("values outlast a dropped link and a restart of the worker, but not Off", async () => {
  const stored = {};
  const session = {
    get: async () => stored,
    set: (items) => Object.assign(stored, items),
    remove: (key) => delete stored[key],
  };
  vi.stubGlobal("chrome", { storage: { session } });
  onTestFinished(() => void vi.unstubAllGlobals());
  const grants = { settings: { on: true }, changed: new Signal() };
  const link = { connected: true, dropped: new Signal() };
  const documents = { dialogs: {}, opened: new Signal() };
  const load = () => Secrets.load({ grants, link, documents, tabs: { closed: new Signal() } });
  const first = await load();
  documents.opened.emit({
    ...{ tabId: 1, places: ["about:blank"], fields: { values: [secret], names: [] } },
    ...{ fieldsChanged: new Signal(), askedToShow: new Signal(), gone: new Promise(() => {}) },
  });
  link.connected = false;
  link.dropped.emit();
  const both = [first, await load()];
  const shown = () => both.map((secrets) => redact(secret, secrets.known(1)));
  expect(shown()).toEqual(["[redacted]", "[redacted]"]);
  grants.settings.on = false;
  grants.changed.emit();
  expect([shown(), stored]).toEqual([[secret, secret], {}]);
});
