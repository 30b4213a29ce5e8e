import { PillionError } from "../../../api/contract/errors.ts";
import type { KnownSecrets } from "../../../api/contract/redaction/known-secrets.ts";
import { REDACTED, redact } from "../../../api/contract/redaction/redact.ts";
import { isSecretName } from "../../../api/contract/redaction/secret-names.ts";
import type { RunningCall } from "../protocol.ts";
import { holdsSecret, secretsOfPage } from "./secret-fields.ts";

type Root = Document | ShadowRoot;

/** Whether all of an attribute is a secret, by what it is called or what it is on. */
export function isSecretAttribute(element: Element, { name, value }: Attr): boolean {
  if (!value) return false;
  if (isSecretName(name)) return true;
  if (element.localName === "meta" && name === "content")
    return isSecretName(element.getAttribute("name") ?? element.getAttribute("property") ?? "");
  // Frameworks mirror what is typed into attributes.
  const mirrors = name === "value" || (name.startsWith("data-") && value === (element as HTMLInputElement).value);
  return mirrors && holdsSecret(element);
}

/** An escape, or a test of an attribute's value as the browser writes one. */
const valueTest = /\\.|\[((?:[\w-]|[^\0-\x7f]|\*?\|(?!=))+)([~|^$*]?=)"((?:[^"\\]|\\.)*)"( [is])?\]/gs;

const unescaped = (text: string): string =>
  text.replace(/\\([\da-f]{1,6}) ?|\\(.)/gis, (_, hex, literal) => literal ?? String.fromCodePoint(Number(`0x${hex}`)));

/** A selector without its comments, odd spacing and needless escapes. */
function canonical(selector: string): string | undefined {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`${selector}{}`);
  return (sheet.cssRules[0] as CSSStyleRule | undefined)?.selectorText;
}

function attributesCalled(name: string, roots: Root[]): Attr[] {
  const local = name.replace(/.*\|/, "").toLowerCase();
  return roots
    .flatMap((root) => [...root.querySelectorAll(`[${name}]`)])
    .flatMap((element) => [...element.attributes].filter(({ localName }) => localName.toLowerCase() === local));
}

/** Attribute values that the background would redact, such as one with an HttpOnly cookie in it, and what it shows. */
const hiddenByBackground = new Map<string, string>();

/** Asks the background about the attributes that a selector tests a part of. Any other selector waits for nothing. */
export function learnHiddenAttributes(
  selector: string | undefined,
  allRoots: () => Root[],
  show: RunningCall["show"],
): Promise<void> | undefined {
  const tests = selector?.includes("=") ? [...(canonical(selector) ?? "").matchAll(valueTest)] : [];
  const names = new Set(tests.flatMap(([, name, operator]) => (name && operator !== "=" ? [name] : [])));
  if (names.size === 0) return undefined;
  const roots = allRoots();
  const values = [...new Set([...names].flatMap((name) => attributesCalled(name, roots)).map(({ value }) => value))];
  return show(values).then((shown) => {
    for (const [index, value] of values.entries())
      if (shown[index] !== value) hiddenByBackground.set(value, shown[index] ?? REDACTED);
  });
}

/** The values of an attribute that answers do not show as they are, each with what they show. */
function hiddenValues(name: string, roots: Root[], known: KnownSecrets): [Attr, string][] {
  const redacted = new Map(hiddenByBackground);
  return attributesCalled(name, roots).flatMap((attribute): [Attr, string][] => {
    const { value } = attribute;
    if (!redacted.has(value)) redacted.set(value, redact(value, known));
    const secret = isSecretAttribute(attribute.ownerElement as Element, attribute);
    const shown = secret ? REDACTED : (redacted.get(value) as string);
    return shown === value ? [] : [[attribute, shown]];
  });
}

/**
 * Rewrites a valid selector so that it tests attributes as answers show them. Otherwise `[value^="a"]` or
 * `[href*="token=a"]` would give a hidden value away a letter at a time.
 */
export function overShownAttributes(selector: string, roots: Root[]): string {
  if (!selector.includes("=")) return selector;
  const plain = canonical(selector);
  if (plain === undefined || plain.replace(valueTest, "").includes("=")) {
    throw new PillionError(
      "invalid_request",
      "That selector tests an attribute in a way that pillion cannot check for guesses at a password.",
      'Write each test as [name="value"], and close every bracket.',
    );
  }
  const known = secretsOfPage();
  const trial = document.implementation.createHTMLDocument().createElement("p");
  return plain.replace(valueTest, (whole, name: string | undefined, operator: string, wanted: string, flag = "") => {
    if (name === undefined) return whole;
    const condition = `${operator}"${CSS.escape(unescaped(wanted))}"${flag}`;
    const hidden = hiddenValues(name, roots, known);
    if (hidden.length === 0) return `[${name}${condition}]`;
    const passing = hidden.filter(([, shown]) => {
      trial.setAttribute("shown", shown);
      return trial.matches(`[shown${condition}]`);
    });
    const exactly = ([{ value }]: [Attr, string]): string => `[${name}="${CSS.escape(value)}"]`;
    return `:is(${[`[${name}${condition}]:not(${hidden.map(exactly).join()})`, ...passing.map(exactly)].join()})`;
  });
}
