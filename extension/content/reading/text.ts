import { holdsSecret } from "../dom/secret-fields.ts";
import { allRoots, parentOf, queryAll, renderedChildren } from "../dom/shadow.ts";
import type { ContentCalls } from "../protocol.ts";
import { mainArticle, markdownOf } from "./markdown.ts";

export function readText({ selector, format }: ContentCalls["text"][0]): ContentCalls["text"][1] {
  const roots = allRoots();
  const matches =
    selector === undefined
      ? [format === "article" ? mainArticle() : (document.body ?? document.documentElement)]
      : queryAll(selector, roots);
  const matched = new Set<Element | null>(matches);
  const isOutermost = (element: Element): boolean => {
    for (let above = parentOf(element); above; above = parentOf(above)) if (matched.has(above)) return false;
    return true;
  };
  const textOf = textReader(roots);
  const shownBy = (element: Element): string => {
    if (element.matches("input, textarea, select"))
      return holdsSecret(element) ? "" : (element as HTMLInputElement).value;
    if (format !== "text") return markdownOf(element, format === "article");
    // The browser shows plain XML through a viewer, in which the document itself is not rendered.
    return /^(text|application)\/xml$/.test(document.contentType)
      ? (element.textContent ?? "").trim()
      : textOf(element);
  };
  const texts = matches.filter((element) => element && isOutermost(element)).map(shownBy);
  return {
    text: texts.filter(Boolean).join("\n"),
    found: matches.length > 0,
    url: location.href,
    title: document.title,
    loading: document.readyState === "loading",
  };
}

/** `innerText` is the browser's own idea of visible text, but it stops at shadow roots. This goes through them. */
export function textReader(roots: (Document | ShadowRoot)[]): (element: Element) => string {
  const composed = new Set<Element>();
  for (const root of roots.slice(1) as ShadowRoot[]) {
    for (const start of [root.host, ...root.querySelectorAll("slot")]) {
      for (let above: Element | null = start; above && !composed.has(above); above = parentOf(above))
        composed.add(above);
    }
  }

  const read = (element: Element): string => {
    const { display, visibility, whiteSpace } = getComputedStyle(element);
    if (display !== "contents" && !element.checkVisibility()) return "";
    if (element.localName === "br") return "\n";
    let text = "";
    if (composed.has(element) || display === "contents" || !("innerText" in element)) {
      for (const child of renderedChildren(element)) {
        if (child.nodeType === Node.ELEMENT_NODE) text += read(child as Element);
        else if (child.nodeType === Node.TEXT_NODE && visibility === "visible") {
          text += whiteSpace.startsWith("pre") ? child.nodeValue : child.nodeValue?.replace(/\s+/g, " ");
        }
      }
      text = text.replace(/ ?\n[ \n]*\n ?| \n ?/g, "\n");
    } else text = (element as HTMLElement).innerText;
    if (display === "table-cell") return `${text.trim()}\t`;
    return /^(inline|contents|ruby)/.test(display) ? text : `\n${text}\n`;
  };
  return (element) => read(element).trim();
}
