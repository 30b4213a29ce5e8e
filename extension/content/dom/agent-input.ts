let making: { type: string; event?: Event } | undefined;

/** Runs code that dispatches one event for an agent. The browser marks it untrusted, as it does the page's own. */
export function dispatchForAgent<Result>(type: string, dispatch: () => Result): Result {
  making = { type };
  try {
    return dispatch();
  } finally {
    making = undefined;
  }
}

/** Whether the user or an agent made an event that is being dispatched, and not a script of the page. */
export function isRealInput(event: Event): boolean {
  if (making?.type === event.type) making.event ??= event;
  return event.isTrusted || making?.event === event;
}
