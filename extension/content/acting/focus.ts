import { focusedElement } from "../dom/hit-test.ts";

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
  const tell = (target: Element, [own, bubbling]: string[], relatedTarget: Element): void => {
    if (target === document.body) return;
    target.dispatchEvent(new FocusEvent(own as string, { composed: true, relatedTarget }));
    target.dispatchEvent(new FocusEvent(bubbling as string, { composed: true, bubbles: true, relatedTarget }));
  };
  tell(before, ["blur", "focusout"], after);
  tell(after, ["focus", "focusin"], before);
}
