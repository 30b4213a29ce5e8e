// An editor may draw only a part of its document, and closes brackets and indents lines as they are typed. Its own
// handlers for select-all, paste and copy reach the whole document, exactly. These events never touch the clipboard.

import { waits } from "../../../api/contract/limits.ts";
import { parseKey } from "../../rules/keys.ts";
import { isSameDocument, tookValue } from "../../rules/values.ts";
import { dispatchForAgent } from "../dom/agent-input.ts";
import { drawFrames, nextFrame } from "../dom/next-frame.ts";
import { isEditingHost } from "../dom/roles.ts";
import { shortenShown } from "../dom/secret-fields.ts";
import { isStandIn } from "../dom/stand-in.ts";
import { rawValue } from "../dom/states.ts";
import type { ContentPlatform } from "../platform.ts";
import type { Filled, RunningCall } from "../protocol.ts";
import { rejected, selectText, valueChars } from "./fields.ts";
import { offerKey } from "./key-events.ts";

type TransferOf = ContentPlatform["transferOf"];

export const isEditor = (field: Element): boolean =>
  isEditingHost(field) || (field.localName !== "input" && isStandIn(field));

function selectAll(editor: Element): void {
  if (isEditingHost(editor)) selectText(editor);
  if (!offerKey(editor, parseKey("ControlOrMeta+a", navigator.userAgent))) selectText(editor);
}

/** Gives whether the page took the event. */
function offerClipboard(editor: Element, type: "copy" | "paste", clipboardData: DataTransfer): boolean {
  const event = new ClipboardEvent(type, { bubbles: true, cancelable: true, composed: true, clipboardData });
  // Firefox ignores `clipboardData` above, and shows the page only what is set on the page's own view of the event.
  Reflect.defineProperty(Reflect.get(event, "wrappedJSObject") ?? event, "clipboardData", { value: clipboardData });
  return !dispatchForAgent(type, () => editor.dispatchEvent(event));
}

/** The editor's whole document, and whether it gave that itself. Otherwise it is only what is drawn. */
function readDocument(editor: Element, wanted: string, transferOf: TransferOf): { text: string; whole: boolean } {
  const drawn = rawValue(editor) ?? "";
  if (isEditingHost(editor) && isSameDocument(wanted, drawn)) return { text: drawn, whole: true };
  const transfer = transferOf([]);
  selectAll(editor);
  const whole = offerClipboard(editor, "copy", transfer);
  // An editor that leaves copying to the browser first puts its text in its field.
  return { text: whole ? String(transfer.getData("text/plain")) : (rawValue(editor) ?? ""), whole };
}

/** Pastes over the whole document. Gives false if the text is still to be inserted, over what is now selected. */
export async function pasteDocument(
  editor: Element,
  value: string,
  transferOf: TransferOf,
  call: RunningCall,
): Promise<boolean> {
  selectAll(editor);
  if (!value) return false;
  // An editor may learn of its selection only in the next frame.
  await nextFrame();
  call.throwIfEnded();
  const transfer = transferOf([]);
  transfer.setData("text/plain", value);
  const before = rawValue(editor);
  if (!offerClipboard(editor, "paste", transfer) && rawValue(editor) === before) return false;
  for (const until = Date.now() + waits.pasteMs; Date.now() < until; ) {
    await drawFrames();
    call.throwIfEnded();
    if (isSameDocument(value, readDocument(editor, value, transferOf).text)) return true;
  }
  // A rich editor may refuse a paste, or drop its blank lines, and yet take the same text when it is inserted.
  if (isEditingHost(editor)) selectAll(editor);
  return !isEditingHost(editor);
}

/** Checks the document, and leaves the caret at its end. */
export function checkDocument(editor: Element, value: string, label: string, transferOf: TransferOf): Filled {
  const { text, whole } = readDocument(editor, value, transferOf);
  const selection = getSelection();
  if (isStandIn(editor) || selection?.isCollapsed === false) {
    const moved = offerKey(editor, parseKey("ArrowRight"));
    if (!moved && editor instanceof HTMLTextAreaElement) editor.selectionStart = editor.selectionEnd;
    else if (!moved && selection?.rangeCount) selection.collapseToEnd();
  }
  const held = shortenShown(text, valueChars);
  if (isSameDocument(value, text)) return { value: held };
  if (tookValue(value, text)) return { value: held, note: "The editor changed the text's spacing or form." };
  // One that draws only a part draws the lines at the caret. One that cut the text short would have kept its start.
  if (!whole && text.trim() && isSameDocument(value.slice(-text.length - 1), `\n${text}`))
    return { note: "The editor draws only its last lines, so only those were read back." };
  throw rejected(editor, label, "did not take the text", "It may be read-only, or restrict what it takes.", held);
}
