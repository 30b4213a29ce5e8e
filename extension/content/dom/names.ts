import { contentRoles } from "./roles.ts";
import { renderedChildren } from "./shadow.ts";

export const squeeze = (text: string): string => text.replace(/\s+/g, " ").trim();

/** Works out accessible names, for one reading of the page. */
export class Names {
  // An element's own `labels` searches the whole document each time.
  private readonly labels = new Map<Node, Map<string, HTMLLabelElement[]>>();

  of(element: Element, role: string): string {
    const content = (): string =>
      contentRoles.has(role) && element.localName !== "input" ? squeeze(this.content(element)) : "";
    return squeeze(
      this.given(element) || content() || element.getAttribute("title") || element.getAttribute("placeholder") || "",
    );
  }

  /** A name that does not come from the element's content. */
  given(element: Element): string {
    const root = element.getRootNode() as Document;
    const labelledBy = element
      .getAttribute("aria-labelledby")
      ?.split(/\s+/)
      .flatMap((id) => root.getElementById?.(id) ?? []);
    const referred = labelledBy
      ?.map((label) => label.getAttribute("aria-label") ?? this.content(label, !label.checkVisibility()))
      .join(" ");
    return referred?.trim() || element.getAttribute("aria-label")?.trim() || this.native(element);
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
    return [...(byId.get(element.id) ?? []), ...(around?.control === element ? [around] : [])];
  }

  private native(element: Element): string {
    const tag = element.localName;
    if (tag === "img" || tag === "area") return element.getAttribute("alt") ?? "";
    const captionTag =
      tag === "fieldset" ? "legend" : tag === "table" ? "caption" : tag === "svg" ? "title" : undefined;
    if (captionTag) return element.querySelector(`:scope > ${captionTag}`)?.textContent ?? "";
    if (!/^(input|select|textarea|button|progress|meter)$/.test(tag)) return "";
    const { type, value, alt } = element as HTMLInputElement;
    const labelled = this.labelsOf(element)
      .map((label) => this.content(label))
      .join(" ")
      .trim();
    if (labelled || tag !== "input") return labelled;
    return type === "image" ? alt : /^(submit|reset|button)$/.test(type) ? value || type : "";
  }

  /** Fields are left out, so that no name can carry a password. */
  private content(element: Element, evenHidden = false): string {
    let text = "";
    for (const child of renderedChildren(element)) {
      if (child.nodeType === Node.TEXT_NODE) text += child.nodeValue;
      if (child.nodeType !== Node.ELEMENT_NODE) continue;
      const part = child as Element;
      if (/^(input|select|textarea|script|style)$/.test(part.localName) || part.getAttribute("aria-hidden") === "true")
        continue;
      const { display, visibility } = getComputedStyle(part);
      if (!evenHidden && (display === "none" || visibility === "hidden")) continue;
      const own =
        part.getAttribute("aria-label") ??
        (part.localName === "img" || part.localName === "svg" ? this.native(part) : undefined);
      text +=
        own !== undefined || display !== "inline" || part.localName === "br"
          ? ` ${own ?? this.content(part, evenHidden)} `
          : this.content(part, evenHidden);
    }
    return text;
  }
}
