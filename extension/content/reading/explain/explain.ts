import { PillionError } from "../../../../api/contract/errors.ts";
import { frameElements, frameIdOf } from "../../dom/child-frames.ts";
import { giveRefs, refOf, requireElement } from "../../dom/refs.ts";
import { parentOf } from "../../dom/shadow.ts";
import type { ContentCalls, RunningCall } from "../../protocol.ts";
import { tagOf } from "../styles/hidden-by-extension.ts";
import { Matcher } from "../styles/matching.ts";
import { propertiesAskedFor } from "../styles/properties.ts";
import { Sheets } from "../styles/sheets.ts";
import { Reasons } from "./reasons.ts";
import { traceStyle } from "./trace-style.ts";

/** Traced when the caller names none, and listed if the page sets them. */
const usualProperties = ["display", "visibility", "opacity", "position", "z-index", "pointer-events"];

/** The way down to an element: a child's index at each step, or -1 to enter a shadow root. */
function pathTo(element: Element): number[] {
  const path: number[] = [];
  for (let each: Element | null = element; each; each = parentOf(each)) {
    path.unshift([...(each.parentNode as ParentNode).children].indexOf(each));
    if (each.parentNode instanceof ShadowRoot) path.unshift(-1);
  }
  return path;
}

function customElementOf(element: Element): string | undefined {
  const isCustom = (each: Element): boolean => each.localName.includes("-") && each.matches(":defined");
  const host = (element.getRootNode() as ShadowRoot).host;
  return [element, host].find((each) => each && isCustom(each))?.localName;
}

export async function explain(
  { target, properties, outOfReach }: ContentCalls["explain"][0],
  call: RunningCall,
): Promise<ContentCalls["explain"][1]> {
  const asked = properties && propertiesAskedFor(properties);
  const sheets = new Sheets(outOfReach);
  const matcher = await Matcher.of(sheets);
  const element =
    "ref" in target
      ? requireElement(target.ref, call)
      : frameElements().find((each) => frameIdOf(each) === target.frameId);
  if (!element)
    throw new PillionError("element_not_found", "The frame that holds it was not found in its page.", "Try again.");
  const { visible, reasons, cover } = new Reasons(element, matcher).all();
  const styles = (asked ?? usualProperties)
    .map((property) => traceStyle(element, property, matcher))
    .filter(({ source }) => asked || !source.startsWith("the browser"));
  const found = {
    visible,
    reasons,
    styles,
    tag: tagOf(element),
    path: pathTo(element),
    customElement: customElementOf(element),
  };
  if (cover) await giveRefs([cover], call);
  return {
    ...found,
    coveredBy: cover && `${tagOf(cover)} @${refOf(cover, call)}`,
    readSheets: [...sheets.read],
    unreadSheets: [...sheets.unread],
  };
}
