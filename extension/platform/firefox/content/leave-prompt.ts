// Firefox asks "Leave page?" only after real input. For synthetic input, the page is asked here instead.

const objects = (event: BeforeUnloadEvent): boolean => event.defaultPrevented || !!event.returnValue;

interface LeavePrompt {
  /** Whether the page has taken the current navigation over, so that it stays in the document. */
  isIntercepted(): boolean;
  /** The page wants the user asked. Gives whether to leave. */
  ask(): boolean;
  /** The page wanted the user asked, about a navigation that could not be held back. */
  leftUnasked(): void;
}

export function promptBeforeLeaving({ isIntercepted, ask, leftUnasked }: LeavePrompt, signal: AbortSignal): void {
  let asked = false;
  const onNavigate = (event: NavigateEvent): void => {
    const stays = event.destination.sameDocument || event.downloadRequest !== null || isIntercepted();
    if (!event.isTrusted || !event.cancelable || event.defaultPrevented || stays) return;
    const question = document.createEvent("BeforeUnloadEvent");
    question.initEvent("beforeunload", false, true);
    window.dispatchEvent(question);
    asked = !objects(question) || ask();
    if (!asked) event.preventDefault();
  };
  window.navigation?.addEventListener("navigate", onNavigate, { signal });
  const hearOnce = (event: Event): void => {
    if (!event.isTrusted || !asked) return;
    asked = false;
    event.stopImmediatePropagation();
  };
  window.addEventListener("beforeunload", hearOnce, { signal, capture: true });
  window.addEventListener(
    "beforeunload",
    (event) => event.isTrusted && objects(event) && !navigator.userActivation.hasBeenActive && leftUnasked(),
    { signal },
  );
}
