import type { ElementInfo } from "../../../api/contract/operations/reading.ts";
import { clip } from "../../../api/contract/paging.ts";
import { REDACTED } from "../../../api/contract/redaction/redact.ts";
import { holdsSecret } from "../dom/secret-fields.ts";
import { allRoots, queryAll } from "../dom/shadow.ts";
import { isSecretAttribute } from "../dom/shown-attributes.ts";
import type { ContentCalls, ElementQuery } from "../protocol.ts";
import { textReader } from "./text.ts";

export function describeElements({
  selector,
  styles,
  offset,
  limit,
  maxChars,
}: ElementQuery): ContentCalls["elements"][1] {
  const roots = allRoots();
  const matches = queryAll(selector, roots);
  const textOf = textReader(roots);
  // A document with no window: copies made in it load nothing and run no custom element's code.
  const inert = document.implementation.createHTMLDocument();

  const cut = (text: string): string => clip(text, maxChars);
  const describe = (element: Element): ElementInfo => {
    const copy = withoutSecrets(element, inert);
    const { x, y, width, height } = element.getBoundingClientRect();
    const computed = getComputedStyle(element);
    const kebab = (name: string): string =>
      name.startsWith("--") ? name : name.replace(/[A-Z]/g, "-$&").toLowerCase();
    const attribute = ({ name, value }: Attr) => [name, cut(value)];
    return {
      tag: element.localName,
      attributes: Object.fromEntries(Array.from(copy.attributes, attribute)),
      text: cut(textOf(element)),
      ...fieldState(element, cut),
      html: cut(copy.outerHTML),
      box: { x: Math.round(x), y: Math.round(y), width: Math.round(width), height: Math.round(height) },
      visible: width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true, opacityProperty: true }),
      styles: styles && Object.fromEntries(styles.map((name) => [name, computed.getPropertyValue(kebab(name))])),
    };
  };
  const elements = matches.slice(offset, offset + limit).map(describe);
  return { elements, total: matches.length, loading: document.readyState === "loading" };
}

/** What a field holds now, which its attributes do not say. */
function fieldState(element: Element, cut: (text: string) => string): Pick<ElementInfo, "value" | "checked"> {
  if (!element.matches("input, textarea, select")) return {};
  const { type, value, checked } = element as HTMLInputElement;
  if (type === "checkbox" || type === "radio") return { checked };
  return { value: value && holdsSecret(element) ? REDACTED : cut(value) };
}

/** A copy in which the fields and attributes that hold nothing but a secret have lost it. */
function withoutSecrets(element: Element, inert: Document): Element {
  const copy = inert.importNode(element, true);
  const all = (root: Element): Element[] => [root, ...root.querySelectorAll("input, textarea, meta")];
  const copies = all(copy);
  for (const [index, original] of all(element).entries()) {
    const twin = copies[index] as Element;
    for (const each of twin.attributes) if (isSecretAttribute(original, each)) each.value = REDACTED;
    if (twin.textContent && holdsSecret(original)) twin.textContent = REDACTED;
  }
  if (element === document.documentElement) copy.querySelector(":scope > pillion-overlay")?.remove();
  return copy;
}
