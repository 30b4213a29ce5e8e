import { renderedChildren } from "./shadow.ts";

/**
 * The lines of an editable element, as its user sees them. `innerText` counts an empty line's `<br>` twice, and puts a
 * blank line between paragraphs.
 */
export function editorText(editor: Element): string {
  const lines: string[] = [];
  let line = "";
  /** Whether the line ends in a space that the browser does not draw there. */
  let looseEnd = false;
  const endLine = (evenEmpty: boolean): void => {
    if (line || evenEmpty) lines.push(looseEnd ? line.slice(0, -1) : line);
    [line, looseEnd] = ["", false];
  };
  const addText = (text: string, whiteSpace: string): void => {
    const keepsSpaces = /^(pre|pre-wrap|break-spaces)$/.test(whiteSpace);
    for (const [index, part] of (keepsSpaces || whiteSpace === "pre-line" ? text.split("\n") : [text]).entries()) {
      if (index > 0) endLine(true);
      let words = keepsSpaces ? part : part.replace(/[ \t\r\n]+/g, " ");
      if (!keepsSpaces && (looseEnd || !line)) words = words.replace(/^ /, "");
      if (words) [line, looseEnd] = [line + words, !keepsSpaces && words.endsWith(" ")];
    }
  };
  const read = (element: Element): void => {
    const { display, whiteSpace } = getComputedStyle(element);
    const isPlaceholder = element.matches("[contenteditable=false][aria-hidden=true]");
    if (display === "none" || isPlaceholder) return;
    if (element.localName === "br") return void endLine(true);
    const isBlock = !/^(inline|contents|ruby|table-cell)/.test(display);
    if (isBlock) endLine(false);
    if (display === "table-cell" && element.previousElementSibling) addText("\t", "pre");
    for (const child of renderedChildren(element)) {
      if (child.nodeType === Node.TEXT_NODE) addText(child.nodeValue as string, whiteSpace);
      else if (child.nodeType === Node.ELEMENT_NODE) read(child as Element);
    }
    if (isBlock) endLine(false);
  };
  read(editor);
  endLine(false);
  return lines.join("\n");
}
