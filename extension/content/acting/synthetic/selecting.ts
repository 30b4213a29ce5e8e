// What a real mouse does to the selection, and a synthetic one does not.
import { selfAndAncestors } from "../../dom/shadow.ts";
import type { Point } from "../../protocol.ts";
import { isTextField, type TextField } from "./controls.ts";

type Span = [start: number, end: number];

function wordAt(text: string, offset: number): Span {
  const word = new Intl.Segmenter(undefined, { granularity: "word" })
    .segment(text)
    .containing(Math.min(offset, text.length - 1));
  return word ? [word.index, word.index + word.segment.length] : [offset, offset];
}

function lineAt(text: string, offset: number): Span {
  return [text.slice(0, offset).lastIndexOf("\n") + 1, `${text}\n`.indexOf("\n", offset)];
}

function selectInField(field: TextField, offset: number, clicks: number, extend: boolean): void {
  const { value, selectionStart } = field;
  // Email and number fields can only be selected whole.
  if (selectionStart === null || (clicks > 1 && field.type === "password")) {
    if (clicks > 1) field.select();
    return;
  }
  const from = extend ? selectionStart : offset;
  const span: Span = [Math.min(from, offset), Math.max(from, offset)];
  field.setSelectionRange(...(clicks === 1 ? span : (clicks === 2 ? wordAt : lineAt)(value, offset)));
}

function isSelectable(element: Element): boolean {
  if ((element as HTMLElement).isContentEditable) return true;
  const around = selfAndAncestors(element);
  if (around.some((each) => each.matches("button, input, select"))) return false;
  return around.map((each) => getComputedStyle(each).userSelect).find((value) => value !== "auto") !== "none";
}

/** One click places the caret or, with `extend`, moves the selection's end. Two select a word, and three a paragraph. */
export function selectAt(target: Element | undefined, { x, y }: Point, clicks: number, extend: boolean): void {
  const selection = getSelection();
  if (!target || !selection || !(isTextField(target) || isSelectable(target))) return;
  const root = target.getRootNode();
  const caret = document.caretPositionFromPoint(x, y, { shadowRoots: root instanceof ShadowRoot ? [root] : [] });
  if (!caret) return;
  const { offsetNode: node, offset } = caret;
  if (isTextField(target)) selectInField(target, node === target ? offset : target.value.length, clicks, extend);
  else if (node instanceof Element && isTextField(node)) return;
  else if (clicks === 1 && extend && selection.rangeCount > 0) selection.extend(node, offset);
  else if (clicks === 1 || !(node instanceof Text)) selection.collapse(node, offset);
  else if (clicks === 2) {
    const [start, end] = wordAt(node.data, offset);
    selection.setBaseAndExtent(node, start, node, end);
  } else selectParagraph(selection, node, offset);
}

function selectParagraph(selection: Selection, node: Text, offset: number): void {
  const block = selfAndAncestors(node.parentElement ?? undefined).find(
    (each) => !/^(inline|contents)$/.test(getComputedStyle(each).display),
  ) as HTMLElement | undefined;
  if (block && !block.innerText?.trim().includes("\n")) selection.selectAllChildren(block);
  else {
    selection.collapse(node, offset);
    selection.modify("move", "backward", "lineboundary");
    selection.modify("extend", "forward", "lineboundary");
  }
}
