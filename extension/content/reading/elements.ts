import type { ElementInfo } from "../../../api/contract/operations/reading.ts";
import { clip } from "../../../api/contract/paging.ts";
import { REDACTED, redact, redactBody } from "../../../api/contract/redaction/redact.ts";
import { isSecretName } from "../../../api/contract/redaction/secret-names.ts";
import { holdsSecret } from "../dom/passwords.ts";
import { allRoots, queryAll } from "../dom/shadow.ts";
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

  const describe = (element: Element): ElementInfo => {
    let truncated: true | undefined;
    const cut = (text: string): string => {
      if (text.length > maxChars) truncated = true;
      return clip(text, maxChars);
    };
    const copy = withoutSecrets(element, inert);
    const { x, y, width, height } = element.getBoundingClientRect();
    const computed = getComputedStyle(element);
    const kebab = (name: string): string =>
      name.startsWith("--") ? name : name.replace(/[A-Z]/g, "-$&").toLowerCase();
    const attribute = ({ name, value }: Attr) => [name, cut(value && isSecretName(name) ? REDACTED : redact(value))];
    return {
      tag: element.localName,
      attributes: Object.fromEntries(Array.from(copy.attributes, attribute)),
      text: cut(textOf(element)),
      ...fieldState(element, cut),
      html: cut(redactBody(copy.outerHTML, "text/html").text),
      box: { x: Math.round(x), y: Math.round(y), width: Math.round(width), height: Math.round(height) },
      visible: width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true, opacityProperty: true }),
      styles:
        styles && Object.fromEntries(styles.map((name) => [name, redact(computed.getPropertyValue(kebab(name)))])),
      truncated,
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
  return { value: value && holdsSecret(element) ? REDACTED : cut(redact(value)) };
}

/** Frameworks mirror what is typed into the `value` attribute, so a password can be in the markup. */
function withoutSecrets(element: Element, inert: Document): Element {
  const copy = inert.importNode(element, true);
  if (element === document.documentElement) copy.querySelector(":scope > pillion-overlay")?.remove();
  const holders = (root: Element): Element[] => [root, ...root.querySelectorAll("input, textarea, meta")];
  const copies = holders(copy);
  for (const [index, original] of holders(element).entries()) {
    const twin = copies[index] as Element;
    if (twin.localName === "meta" && isSecretName(twin.getAttribute("name") ?? twin.getAttribute("property") ?? ""))
      twin.setAttribute("content", REDACTED);
    if (!holdsSecret(original)) continue;
    const { value } = original as HTMLInputElement;
    for (const each of twin.attributes) {
      const mirrors = each.name === "value" || (each.name.startsWith("data-") && each.value === value);
      if (mirrors && each.value) each.value = REDACTED;
    }
    if (twin.textContent) twin.textContent = REDACTED;
  }
  return copy;
}
