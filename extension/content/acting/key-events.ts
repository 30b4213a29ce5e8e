import type { Key } from "../../rules/keys.ts";
import { modifierState } from "./synthetic/mouse.ts";

/** Tells the page of a key, with no default action. Gives false if the page cancelled it. */
export function fireKey(target: Element, type: "keydown" | "keypress" | "keyup", pressed: Key): boolean {
  const { key, code, text, modifiers } = pressed;
  const charCode = type === "keypress" ? (text?.codePointAt(0) ?? 0) : 0;
  const keyCode = charCode || pressed.keyCode;
  const init = { key, code, keyCode, which: keyCode, charCode, ...modifierState(modifiers) };
  return target.dispatchEvent(
    new KeyboardEvent(type, { bubbles: true, cancelable: true, composed: true, view: window, ...init }),
  );
}

/** Offers a key to the page's own handlers. Gives whether one of them took it. */
export function offerKey(target: Element, key: Key): boolean {
  const taken = !fireKey(target, "keydown", key);
  fireKey(target, "keyup", key);
  return taken;
}
