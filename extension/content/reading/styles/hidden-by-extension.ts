import { limits } from "../../../../api/contract/limits.ts";
import type { HiddenElements } from "../../../../api/contract/link/hidden-elements.ts";
import { squeeze } from "../../dom/names.ts";
import { giveRefs, refOf } from "../../dom/refs.ts";
import { shortenShown } from "../../dom/secret-fields.ts";
import { isOurs, renderedChildren } from "../../dom/shadow.ts";
import type { RunningCall } from "../../protocol.ts";
import { cascadeOf, isAnimated } from "./cascade.ts";
import { Matcher, matches } from "./matching.ts";
import { Sheets } from "./sheets.ts";

const neverShown =
  "area, base, basefont, datalist, head, link, meta, noembed, noframes, noscript, param, rp, script, style, template, title";
const shownOnDemand =
  "[hidden], dialog:not([open]), [popover]:not(:popover-open), input[type=hidden i], audio:not([controls]), [display=none], svg *, math *, select *, :is(table, thead, tbody, tfoot, tr) > form";

/** Whether the browser's own stylesheet, or an attribute, may be why it is not displayed. */
export const isHiddenByDefault = (element: Element): boolean => element.matches(`${neverShown}, ${shownOnDemand}`);

/** An opening tag in short, such as `<div id="cart">`. */
export function tagOf(element: Element): string {
  const name = ["id", "class"].find((each) => element.getAttribute(each));
  return `<${element.localName}${name ? ` ${name}="${shortenShown(element.getAttribute(name) ?? "", 60)}"` : ""}>`;
}

/** For an element that is not displayed: whether nothing that was read of the page accounts for that. */
export function isHiddenFromOutside(element: Element, matcher: Matcher): boolean {
  if (isHiddenByDefault(element) || isAnimated(element, "display")) return false;
  const { winner, losers } = cascadeOf(element, "display", matcher);
  const mayHide = (value = ""): boolean => /none|var\(|revert|attr\(|if\(/.test(value);
  // A part that is exported through several shadow roots can be styled from any of them.
  const isExported =
    element.hasAttribute("part") && (element.getRootNode() as ShadowRoot).host?.hasAttribute("exportparts");
  const isInDoubt = losers.some(
    ({ match, value }) => mayHide(value) && match.atRules.some((rule) => rule.startsWith("@scope")),
  );
  return !mayHide(winner?.value) && !isExported && !isInDoubt;
}

const controls = "a[href], button, input, select, textarea, video, canvas, svg";

/** An empty slot for an advert is no loss, and a picture or frame that was blocked is a finding of its own. */
function hasContent(element: Element): boolean {
  if (element instanceof HTMLImageElement) return element.naturalWidth > 1;
  return element.matches(controls) || !!element.querySelector(`${controls}, img, iframe`) || wordsIn(element) !== "";
}

function wordsIn(element: Element): string {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    const isProse = !text.parentElement?.matches(`${neverShown}, textarea, iframe`);
    if (isProse && text.nodeValue?.trim()) return squeeze(text.nodeValue);
  }
  return "";
}

/** The outermost elements that are not displayed and have something to show. */
function undisplayed(): { found: Element[]; incomplete: boolean } {
  const found: Element[] = [];
  const queue: Element[] = document.documentElement ? [document.documentElement] : [];
  for (const [index, element] of queue.entries()) {
    if (index >= limits.elementsSearched || found.length >= limits.hiddenElements) return { found, incomplete: true };
    if (isOurs(element) || isHiddenByDefault(element)) continue;
    if (getComputedStyle(element).display === "none") {
      if (hasContent(element)) found.push(element);
    } else for (const child of renderedChildren(element)) if (child instanceof Element) queue.push(child);
  }
  return { found, incomplete: false };
}

/** A blocker's styles are in no sheet that a script can list, so they are known by what the page's own sheets leave unexplained. */
export async function hiddenByExtension(
  { selectors }: { selectors: string[] },
  call: RunningCall,
): Promise<HiddenElements & { loading: boolean }> {
  const { found, incomplete } = undisplayed();
  const loading = document.readyState === "loading";
  if (found.length === 0) return { elements: [], incomplete, loading };
  const sheets = new Sheets([], (style) => style.getPropertyValue("display") !== "");
  const matcher = await Matcher.of(sheets);
  // The page may have moved on while the parser loaded.
  const hidden = found.filter(
    (each) => getComputedStyle(each).display === "none" && isHiddenFromOutside(each, matcher),
  );
  await giveRefs(hidden, call);
  const elements = hidden.map((element) => {
    const words = shortenShown(wordsIn(element), 40);
    return {
      label: `${tagOf(element)}${words && ` ${JSON.stringify(words)}`} @${refOf(element, call)}`,
      documentUrl: location.href,
      certain: sheets.unread.size === 0,
      names: [`#${element.getAttribute("id") ?? ""}`, ...Array.from(element.classList, (name) => `.${name}`)],
      matches: selectors.flatMap((selector, index) => (matches(element, selector) ? index : [])),
    };
  });
  return { elements, incomplete, loading };
}
