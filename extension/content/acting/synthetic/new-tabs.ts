import { selfAndAncestors } from "../../dom/shadow.ts";
import { syntheticPlatform } from "./platform.ts";

/** Whether a link or form with this target opens a tab. */
export function opensTab(target: string | undefined): boolean {
  const name = target || document.querySelector("base")?.target || "_self";
  return (
    name === "_blank" ||
    (!name.startsWith("_") && name !== window.name && document.getElementsByName(name).length === 0 && window === top)
  );
}

/** Runs a click. Without a user behind it, a link can neither open a tab nor leave its frame, so those are left to the background. */
export function withNewTabs(target: Element | undefined, forced: boolean, click: () => void): void {
  const link = selfAndAncestors(target).find((each) => each instanceof HTMLAnchorElement && each.href) as
    | HTMLAnchorElement
    | undefined;
  const where = link?.target || document.querySelector("base")?.target;
  const exits = window !== top && (where === "_top" || (where === "_parent" && parent === top));
  if (!link?.href.startsWith("http") || !(forced || exits || opensTab(where))) return void click();
  let cancelled = (): boolean => true;
  const listening = new AbortController();
  for (const type of ["click", "auxclick"]) {
    window.addEventListener(type, (event) => (cancelled = () => event.defaultPrevented), {
      capture: true,
      signal: listening.signal,
    });
    // Last of all, so that a click that is meant for a new tab does not move this one.
    const divert = (event: Event): void => {
      const byPage = event.defaultPrevented;
      cancelled = () => byPage;
      event.preventDefault();
    };
    window.addEventListener(type, divert, { signal: listening.signal });
  }
  click();
  listening.abort();
  if (!cancelled())
    syntheticPlatform().notice(exits && !forced ? { blockedExit: link.href } : { blockedTab: link.href });
}
