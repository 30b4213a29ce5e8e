import { nameFromIcon, nameFromNearby } from "./guessed-names.ts";
import { contentRoles, controlRoles, fieldRoles, isEditingHost, roleOf } from "./roles.ts";
import { holdsSecret } from "./secret-fields.ts";
import { renderedChildren } from "./shadow.ts";

export const squeeze = (text: string): string => text.replace(/\s+/g, " ").trim();

/** Icon fonts draw with private characters, which mean nothing as text. */
export const withoutGlyphs = (text: string): string => text.replace(/\p{Co}/gu, "");

/** The state of one computation of a name. */
interface Reading {
  /** The element that is being named. */
  named: Element;
  /** No element gives its text twice. */
  seen: Set<Element>;
  /** Inside `aria-labelledby`, which is followed only once. */
  referred?: boolean;
  /** A hidden label gives all of its text. */
  evenHidden?: boolean;
  evenAriaHidden?: boolean;
  withoutStyles?: boolean;
}

const captionTags: Record<string, string> = { fieldset: "legend", table: "caption", figure: "figcaption" };
const startAt = (named: Element): Reading => ({ named, seen: new Set([named]) });

/** The text that a style puts before or after an element. The part after a slash is the text meant for reading. */
function styledText(element: Element, side: "::before" | "::after"): string {
  const style = getComputedStyle(element, side);
  const { content } = style;
  if (!content.includes('"') || style.display === "none") return "";
  const parts = Array.from(content.matchAll(/[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^")])*\)|"((?:[^"\\]|\\.)*)"|\//g));
  const slash = parts.findIndex(([whole]) => whole === "/");
  const text = parts
    .slice(slash + 1)
    .map(([, quoted = ""]) =>
      quoted.replace(/\\([\da-f]{1,6} ?|.)/gi, (_, escaped) => (/^[\da-f]/i.test(escaped) ? " " : escaped)),
    )
    .join("");
  return slash < 0 && style.display === "inline" ? text : ` ${text} `;
}

/** What a field adds to the label that it stands in. A secret adds nothing. */
function embeddedValue(element: Element, role: string): string | undefined {
  if (!fieldRoles.has(role) && element.localName !== "textarea") return undefined;
  if (holdsSecret(element)) return "";
  const stated = /slider|spinbutton/.test(role)
    ? (element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow"))
    : null;
  if (stated !== null) return stated;
  if (element instanceof HTMLSelectElement) return Array.from(element.selectedOptions, ({ label }) => label).join(" ");
  if (element.matches("input, textarea")) return (element as HTMLInputElement).value;
  if (role !== "listbox") return undefined;
  return Array.from(element.querySelectorAll("[aria-selected=true]"), ({ textContent }) => textContent).join(" ");
}

/** Works out accessible names by accname 1.2 and HTML-AAM, for one reading of the page. */
export class Names {
  // An element's own `labels` searches the whole document each time.
  private readonly labels = new Map<Node, Map<string, HTMLLabelElement[]>>();

  /** `withoutValues` leaves out of a name what any field in it holds. */
  constructor(private readonly options: { withoutValues?: boolean } = {}) {}

  of(element: Element, role: string): string {
    const attribute = (name: string): string => squeeze(element.getAttribute(name) ?? "");
    return (
      this.given(element) ||
      (contentRoles.has(role) ? this.fromContent(element, role) : "") ||
      attribute("title") ||
      attribute("placeholder") ||
      attribute("aria-placeholder") ||
      (controlRoles.has(role) ? this.guessed(element, role) : "")
    );
  }

  /** A name that does not come from the element's content. */
  given(element: Element): string {
    const reading = startAt(element);
    return squeeze(
      this.referredTo(element, reading) || element.getAttribute("aria-label")?.trim() || this.native(element, reading),
    );
  }

  labelsOf(element: Element): HTMLLabelElement[] {
    const root = element.getRootNode() as Document;
    let byId = this.labels.get(root);
    if (!byId) {
      byId = new Map();
      for (const label of root.querySelectorAll<HTMLLabelElement>("label[for]"))
        byId.set(label.htmlFor, [...(byId.get(label.htmlFor) ?? []), label]);
      this.labels.set(root, byId);
    }
    const around = element.closest<HTMLLabelElement>("label:not([for])");
    return [...(around?.control === element ? [around] : []), ...(byId.get(element.id) ?? [])];
  }

  private fromContent(element: Element, role: string): string {
    const read = (withoutStyles: boolean): string =>
      squeeze(withoutGlyphs(this.content(element, { ...startAt(element), withoutStyles })));
    // Looking up `::before` and `::after` for each of a page's links would cost more than all the rest of a snapshot.
    return (role === "link" && read(true)) || read(false);
  }

  private guessed(element: Element, role: string): string {
    const textOf = (node: Node): string =>
      squeeze(withoutGlyphs(this.textOf(node, { ...startAt(element), evenAriaHidden: true }, true)));
    if (fieldRoles.has(role) || element.matches("input:not([type=image])"))
      return nameFromNearby(element, role, textOf);
    return (
      squeeze(renderedChildren(element).map(textOf).join(" ")) ||
      (/^(checkbox|radio|switch)$/.test(role) && nameFromNearby(element, role, textOf)) ||
      nameFromIcon(element)
    );
  }

  private referredTo(element: Element, reading: Reading): string {
    const ids = reading.referred ? null : element.getAttribute("aria-labelledby");
    if (!ids) return "";
    const root = element.getRootNode() as Document;
    const texts = ids.split(/\s+/).map((id) => {
      const label = root.getElementById?.(id);
      if (!label) return "";
      reading.seen.add(label);
      return this.alternative(label, { ...this.inLabel(label, reading), seen: new Set(), referred: true });
    });
    return texts.join(" ").trim();
  }

  private inLabel(label: Element, reading: Reading): Reading {
    const { display, visibility } = getComputedStyle(label);
    const evenHidden = visibility !== "visible" || (display !== "contents" && !label.checkVisibility());
    return { ...reading, evenHidden, evenAriaHidden: evenHidden || label.closest("[aria-hidden=true]") !== null };
  }

  private native(element: Element, reading: Reading): string {
    const tag = element.localName;
    if (tag === "img" || tag === "area") return element.getAttribute("alt") ?? "";
    if (Object.hasOwn(captionTags, tag) || element instanceof SVGElement) {
      const wanted = captionTags[tag] ?? "title";
      let caption = element.firstElementChild;
      while (caption && caption.localName !== wanted) caption = caption.nextElementSibling;
      return caption ? (wanted === "title" ? caption.textContent : this.content(caption, reading)) : "";
    }
    if (!/^(input|select|textarea|button|progress|meter|output)$/.test(tag)) return "";
    const labelled = this.labelsOf(element)
      .filter((label) => !reading.seen.has(label))
      .map((label) => this.alternative(label, this.inLabel(label, reading)))
      .join(" ")
      .trim();
    if (labelled || tag !== "input") return labelled;
    const { type, value, alt } = element as HTMLInputElement;
    if (type === "image") return alt;
    if (!/^(submit|reset|button)$/.test(type)) return "";
    return value || (type === "submit" ? "Submit" : type === "reset" ? "Reset" : "");
  }

  /** The text that an element adds to another's name. */
  private alternative(element: Element, reading: Reading): string {
    reading.seen.add(element);
    const tag = element.localName;
    const role = roleOf(element);
    if (this.options.withoutValues && (fieldRoles.has(role) || isEditingHost(element))) return " ";
    const own =
      this.referredTo(element, reading) || (element === reading.named ? undefined : embeddedValue(element, role));
    if (own !== undefined) return ` ${own} `;
    const labelCounts = tag !== "slot" && (element === reading.named || !/^(combobox|textbox)$/.test(role));
    const isDecoration = tag === "img" && !role;
    const label =
      (labelCounts && element.getAttribute("aria-label")?.trim()) ||
      (!isDecoration && this.native(element, reading).trim());
    if (label) return ` ${label} `;
    const text = this.content(element, reading);
    const title = text.trim() || isDecoration ? "" : element.getAttribute("title");
    return title ? ` ${title} ` : text;
  }

  private content(element: Element, reading: Reading): string {
    // A textarea's content is its first value, which may be a secret.
    if (/^(input|select|textarea)$/.test(element.localName)) return "";
    const visible = reading.evenHidden || getComputedStyle(element).visibility === "visible";
    const text = renderedChildren(element)
      .map((child) => this.textOf(child, reading, visible))
      .join("");
    return reading.withoutStyles || !visible
      ? text
      : styledText(element, "::before") + text + styledText(element, "::after");
  }

  private textOf(node: Node, reading: Reading, parentVisible: boolean): string {
    if (node.nodeType === Node.TEXT_NODE) return parentVisible ? (node.nodeValue as string) : "";
    if (node.nodeType !== Node.ELEMENT_NODE) return "";
    const part = node as Element;
    if (part === reading.named) return " ";
    if (reading.seen.has(part) || /^(script|style|noscript|template|desc|defs)$/.test(part.localName)) return "";
    if (!reading.evenAriaHidden && part.getAttribute("aria-hidden") === "true") return "";
    const { display, visibility } = getComputedStyle(part);
    if (display === "none" && (!reading.evenHidden || part.matches("input[type=hidden]"))) return "";
    const shown = reading.evenHidden || visibility === "visible";
    const text = shown ? this.alternative(part, reading) : this.content(part, reading);
    return (display === "inline" || display === "contents") && part.localName !== "br" ? text : ` ${text} `;
  }
}
