import { parentOf, queryAll } from "../dom/shadow.ts";
import type { ContentCalls } from "../protocol.ts";

const page = (): Element => document.scrollingElement ?? document.documentElement;
const overflows = (element: Element): boolean =>
  element.scrollHeight > element.clientHeight + 1 || element.scrollWidth > element.clientWidth + 1;
const scrolls = (element: Element): boolean =>
  (element !== document.body || getComputedStyle(document.documentElement).overflow !== "visible") &&
  overflows(element) &&
  /auto|scroll/.test(getComputedStyle(element).overflow);

/** The nearest box that scrolls. Many apps keep the page still and scroll their largest box instead. */
function scrollerOf(element: Element | undefined): Element {
  for (let above = element ?? null; above; above = parentOf(above)) if (scrolls(above)) return above;
  if (element || (overflows(page()) && getComputedStyle(document.documentElement).overflowY !== "hidden"))
    return page();
  const area = (box: Element): number => box.clientWidth * box.clientHeight;
  return (
    queryAll("*")
      .filter(scrolls)
      .sort((a, b) => area(b) - area(a))[0] ?? page()
  );
}

export function scroll(
  element: Element | undefined,
  { pixels, pixelsRight, to }: ContentCalls["scroll"][0],
): ContentCalls["scroll"][1] {
  const intoView = (to ?? pixels ?? pixelsRight) === undefined;
  const scroller = scrollerOf(intoView ? ((element && parentOf(element)) ?? undefined) : element);
  const position = (): string => `${scroller.scrollLeft} ${scroller.scrollTop} ${element?.getBoundingClientRect().y}`;
  const before = position();
  if (intoView) element?.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  else
    scroller.scrollBy({
      left: pixelsRight,
      top: to ? (to === "top" ? -1 : 1) * scroller.scrollHeight : pixels,
      behavior: "instant",
    });
  const moved = position() !== before;
  // A tab that is not being drawn gets its scroll events late or never.
  if (moved && document.hidden)
    (scroller === page() ? document : scroller).dispatchEvent(new Event("scroll", { bubbles: scroller === page() }));
  return {
    scrollX: Math.round(scroller.scrollLeft),
    scrollY: Math.round(scroller.scrollTop),
    maxScrollY: scroller.scrollHeight - scroller.clientHeight,
    moved,
  };
}
