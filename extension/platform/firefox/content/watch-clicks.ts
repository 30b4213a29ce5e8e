import type { ContentPlatform } from "../../../content/platform.ts";

declare function exportFunction<F>(fn: F, scope: object): F;

type Methods = Record<string, ((...values: unknown[]) => unknown) | undefined>;
const page = (window as unknown as { wrappedJSObject: Record<string, { prototype: Methods }> }).wrappedJSObject;

/** A click on an element that is in no document, or in a closed shadow root, is heard only on that element. */
export const watchClicks: NonNullable<ContentPlatform["watchClicks"]> = (signal, clicked) => {
  const heard = new WeakSet<Event>();
  const hear = (event: Event): void => {
    const element = event.composedPath().find((each) => (each as Element).matches?.("a, input"));
    if (!element || heard.has(event)) return;
    heard.add(event);
    clicked(element as Element, () => event.preventDefault());
  };
  window.addEventListener("click", hear, { signal, capture: true });
  const hook = (type: string, name: string): void => {
    const owner = page[type]?.prototype ?? {};
    const [original, wasOwn] = [owner[name], Object.hasOwn(owner, name)];
    owner[name] = exportFunction(function (this: Element, ...values: unknown[]) {
      let prevented = false;
      if (name !== "showPicker") this.addEventListener("click", hear, { signal });
      else if (!signal.aborted) clicked(this, () => (prevented = true));
      return prevented ? undefined : original?.call(this, ...values);
    }, window);
    const installed = owner[name];
    signal.addEventListener("abort", () => {
      if (owner[name] !== installed) return;
      if (wasOwn) owner[name] = original;
      else delete owner[name];
    });
  };
  for (const type of ["HTMLAnchorElement", "HTMLInputElement"])
    for (const name of ["click", "dispatchEvent"]) hook(type, name);
  hook("HTMLInputElement", "showPicker");
};
