import { redact } from "../../../api/contract/redaction/redact.ts";
import { isOurs, queryAll, renderedChildren } from "../dom/shadow.ts";

const furniture =
  "nav, aside, footer, form, dialog, [role=navigation], [role=complementary], [role=banner], [role=contentinfo], [role=search], body > header";
const block = (text: string): string => (text.trim() ? `\n\n${text.trim()}\n\n` : "");
const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();
const linkTarget = (url: string): string =>
  redact(url).replace(/[()\s]/g, (character) => `%${character.charCodeAt(0).toString(16)}`);

/** Visible content as Markdown. An `article` is without its navigation and other furniture. */
export function markdownOf(root: Element, article: boolean): string {
  // Code is kept aside, so that tidying the space around blocks leaves its own alone.
  const code: string[] = [];

  const inner = (element: Element): string => {
    const visible = getComputedStyle(element).visibility === "visible";
    let text = "";
    for (const child of renderedChildren(element)) {
      if (child.nodeType === Node.ELEMENT_NODE) text += write(child as Element);
      else if (child.nodeType === Node.TEXT_NODE && visible) {
        const words = (child.nodeValue ?? "").replace(/[\s\0]+/g, " ").replace(/[\\`*[\]]/g, "\\$&");
        text += /(^|\s)$/.test(text) && text ? words.trimStart() : words;
      }
    }
    return text;
  };

  const around = (mark: string, text: string): string =>
    text.replace(/^(\s*)(\S.*?)(\s*)$/s, (_, before, words, after) => before + mark + words + mark + after);

  const table = (element: HTMLTableElement): string => {
    const rows = [...element.rows]
      .filter((row) => row.checkVisibility())
      .map((row) => Array.from(row.cells, (cell) => oneLine(inner(cell)).replaceAll("|", "\\|")));
    const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
    rows.splice(1, 0, Array(width).fill("---"));
    const lines = rows.map((row) => `| ${Array.from({ length: width }, (_, index) => row[index] ?? "").join(" | ")} |`);
    return block(element.caption ? inner(element.caption) : "") + (width > 0 ? block(lines.join("\n")) : "");
  };

  const write = (element: Element): string => {
    const tag = element.localName;
    const { display } = getComputedStyle(element);
    if (
      isOurs(element) ||
      /^(input|textarea|select|svg)$/.test(tag) ||
      (display !== "contents" && !element.checkVisibility())
    )
      return "";
    if (article && element !== root && element.matches(furniture) && !element.querySelector("h1")) return "";
    if (tag === "br") return "\n";
    if (tag === "hr") return block("---");
    if (tag === "pre") {
      const text = (element as HTMLElement).innerText.trimEnd();
      const fence = text.includes("```") ? "~~~~" : "```";
      return block(`\0${code.push(`${fence}\n${text}\n${fence}`) - 1}\0`);
    }
    if (tag === "code")
      return around(element.textContent.includes("`") ? "``" : "`", element.textContent.replace(/[\s\0]+/g, " "));
    if (element instanceof HTMLImageElement)
      return element.alt
        ? `![${oneLine(element.alt)}](${element.src.startsWith("data:") ? "" : linkTarget(element.src)})`
        : "";
    if (element instanceof HTMLTableElement && !element.querySelector("table")) return table(element);
    const text = inner(element);
    if (/^h[1-6]$/.test(tag)) return block(`${"#".repeat(Number(tag[1]))} ${oneLine(text)}`);
    if (element instanceof HTMLAnchorElement && /^(https?|mailto):/.test(element.href))
      return oneLine(text) && `[${oneLine(text)}](${linkTarget(element.href)})`;
    if (tag === "strong" || tag === "b") return around("**", text);
    if (tag === "em" || tag === "i") return around("*", text);
    if (tag === "blockquote") return block(tidy(text).replace(/^/gm, "> "));
    if (tag === "li") {
      const mark = element.parentElement?.localName === "ol" ? `${numberOf(element)}. ` : "- ";
      return `\n${mark}${tidy(text).replace(/\n+/g, "\n\t")}`;
    }
    return /^(inline|contents|ruby)/.test(display) ? text : block(text);
  };

  const numbers = new Map<Element | null, number>();
  const numberOf = ({ parentElement: list }: Element): number => {
    const number = (numbers.get(list) ?? (list as HTMLOListElement).start - 1) + 1;
    numbers.set(list, number);
    return number;
  };
  const tidy = (text: string): string =>
    text
      .replace(/ *\n */g, "\n")
      .replace(/\n{3,}/g, "\n\n")
      .trim();
  return tidy(write(root)).replace(/\0(\d+)\0/g, (_, index) => code[index] ?? "");
}

/** The element that holds the page's main text: the smallest one with most of its prose. */
export function mainArticle(): Element {
  const prose = new Map<Element, number>();
  const body = document.body ?? document.documentElement;
  for (const paragraph of queryAll("p, pre, h1")) {
    if (!paragraph.checkVisibility() || paragraph.closest(furniture.replace("form, ", ""))) continue;
    const linked = [...paragraph.querySelectorAll("a")].reduce((sum, link) => sum + link.textContent.length, 0);
    const length = paragraph.textContent.length - linked;
    for (let above = paragraph.parentElement; above; above = above.parentElement)
      prose.set(above, (prose.get(above) ?? 0) + length);
  }
  const enough = 0.8 * (prose.get(body) ?? 0);
  const holders = [...prose].filter(([, length]) => length >= enough).map(([element]) => element);
  const smallest = holders.reduce((best, each) => (best.contains(each) ? each : best), body);
  return smallest.closest("article, main, [role=main]") ?? smallest;
}
