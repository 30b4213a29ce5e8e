import { focusedElement } from "../dom/hit-test.ts";

/** Sends the events of the focus coming to an element or leaving it. `other` is where it was, or where it goes. */
export function tellOfFocus(target: Element, type: "focus" | "blur", other: Element | null): void {
  if (target === document.body) return;
  const init = { composed: true, relatedTarget: other === document.body ? null : other };
  target.dispatchEvent(new FocusEvent(type, init));
  target.dispatchEvent(new FocusEvent(type === "focus" ? "focusin" : "focusout", { ...init, bubbles: true }));
}

/** Moves the focus. In a tab that is not in front the browser says nothing of it, so the page is told here. */
export function focus(element: Element | undefined): void {
  const before = focusedElement();
  let told = false;
  const listening = new AbortController();
  for (const type of ["focus", "blur"]) {
    for (const each of [before, element])
      each?.addEventListener(type, () => (told = true), { signal: listening.signal });
  }
  if (element) (element as HTMLElement).focus?.({ preventScroll: true });
  else (before as HTMLElement).blur?.();
  listening.abort();
  const after = focusedElement();
  if (told || after === before) return;
  tellOfFocus(before, "blur", after);
  tellOfFocus(after, "focus", before);
}
