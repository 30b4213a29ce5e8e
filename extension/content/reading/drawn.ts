import { limits } from "../../../api/contract/limits.ts";
import type { PageState } from "../../../api/contract/page-state.ts";
import { isOurs, parentOf, queryAll } from "../dom/shadow.ts";

type Roots = (Document | ShadowRoot)[];

const contentChars = 200;
const mainFrameShare = 0.25;
const waitingWords = /^(loading|please wait|fetching|connecting|one moment)\b.{0,30}$/i;
const spinners =
  "[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value]), [class*=spinner i], [class*=skeleton i]";
const drawnByNature = /^(img|svg|canvas|video|audio|iframe|embed|object|input|select|textarea|button|progress|meter)$/;

function boxOf(node: Element | Text): DOMRect | undefined {
  let element = node instanceof Element ? node : parentOf(node);
  while (element && getComputedStyle(element).display === "contents") element = parentOf(element);
  if (!element?.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return undefined;
  const range = new Range();
  range.selectNode(node);
  const box = (node instanceof Element ? node : range).getBoundingClientRect();
  return box.width > 1 && box.height > 1 ? box : undefined;
}

function isOnScreen(node: Element | Text): boolean {
  const box = boxOf(node);
  return !!box && box.bottom > 0 && box.right > 0 && box.top < innerHeight && box.left < innerWidth;
}

function* textsIn(roots: Roots): Generator<Text> {
  let left: number = limits.elementsSearched;
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (left-- > 0 && walker.nextNode()) yield walker.currentNode as Text;
  }
}

/** A colour that fills the page's width is a backdrop, and a blank page has those too. */
function paints(element: Element): boolean {
  const box = !isOurs(element) && boxOf(element);
  if (!box) return false;
  if (drawnByNature.test(element.localName)) return true;
  const { backgroundImage, backgroundColor, borderTopWidth } = getComputedStyle(element);
  const isColoured = backgroundColor !== "rgba(0, 0, 0, 0)" || backgroundImage !== "none" || borderTopWidth !== "0px";
  return (
    backgroundImage.includes("url(") ||
    (isColoured && box.width < innerWidth * 0.9) ||
    ["::before", "::after"].some((part) => !/^(none|normal|"\s*")$/.test(getComputedStyle(element, part).content))
  );
}

const nameOf = ({ localName, id }: Element): string => (/^[\w-]{1,40}$/.test(id) ? `#${id}` : `<${localName}>`);

function whyBlank(): string {
  const body = document.body ?? document.documentElement;
  const parts = [...(body?.querySelectorAll(":scope > :not(script, style, link, noscript, template)") ?? [])];
  for (const element of [document.documentElement, body, ...parts]) {
    if (!element?.textContent?.trim()) continue;
    const { display, visibility, opacity } = getComputedStyle(element);
    if (display === "none") return `${nameOf(element)} has display: none`;
    if (visibility === "hidden") return `${nameOf(element)} has visibility: hidden`;
    if (opacity === "0") return `${nameOf(element)} has opacity: 0`;
  }
  const empty = parts.length > 0 ? parts.find((part) => !part.firstElementChild && !part.textContent?.trim()) : body;
  return empty ? `${nameOf(empty)} is empty` : "nothing in it is visible";
}

export function areas(roots: Roots): Pick<PageState, "area" | "mainFrameArea"> {
  const area = innerWidth * innerHeight;
  const frames = queryAll("iframe, frame", roots).filter(isOnScreen);
  const largest = Math.max(0, ...frames.map(({ clientWidth, clientHeight }) => clientWidth * clientHeight));
  return { area, mainFrameArea: largest > area * mainFrameShare ? largest : undefined };
}

/** Judges by layout, which the browser works out on demand even in a tab that it does not draw. */
export function whatIsDrawn(roots: Roots): Pick<PageState, "blank" | "waiting" | "hasContent"> {
  let chars = 0;
  let waiting: string | undefined;
  for (const node of textsIn(roots)) {
    const text = node.data.trim();
    if (text && chars < contentChars && boxOf(node)) chars += text.length;
    if (!waiting && waitingWords.test(text) && isOnScreen(node)) waiting = JSON.stringify(text);
  }
  waiting ??= queryAll(spinners, roots).some(isOnScreen) ? "a spinner" : undefined;
  // Another kind of document is shown by the browser's own viewer.
  const isPage = document.contentType.includes("html") && location.protocol.startsWith("http");
  const isBlank = isPage && chars === 0 && !waiting && !queryAll("*", roots).some(paints);
  return { blank: isBlank ? whyBlank() : undefined, waiting, hasContent: chars >= contentChars };
}
