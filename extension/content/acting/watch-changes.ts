import { limits } from "../../../api/contract/limits.ts";
import { describe } from "../dom/describe.ts";
import { isWithin } from "../dom/hit-test.ts";
import { framesDrawn } from "../dom/next-frame.ts";
import { elementOf, giveRefs, refOf } from "../dom/refs.ts";
import { allRoots, isOurs, parentOf, selfAndAncestors } from "../dom/shadow.ts";
import type { ContentCalls, RunningCall } from "../protocol.ts";
import { leadingParts, sizeOf } from "../reading/page-parts.ts";
import { snapshot } from "../reading/snapshot.ts";

const urgent = "dialog, [role=dialog], [role=alertdialog], [role=alert], [role=status]";
const partsShown = 30;

/** What happens in a document from just before an action's input. */
class Watch {
  readonly invalid = new Set<HTMLInputElement>();
  readonly rewritten = new Set<Element>();
  /** How many frames had been waited for at the start, and when the page last changed. */
  private readonly startedAt = framesDrawn();
  private changedAt = Number.NEGATIVE_INFINITY;
  private readonly observer = new MutationObserver((records) => this.note(records));
  private readonly listening = new AbortController();

  constructor(readonly animations: Set<Animation>) {}

  /** It was still changing in the last frame that was waited for. */
  get isRestless(): boolean {
    return this.changedAt > this.startedAt && this.changedAt >= framesDrawn() - 1;
  }

  follow(root: Node): void {
    this.observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
    root.addEventListener("invalid", ({ target }) => this.invalid.add(target as HTMLInputElement), {
      capture: true,
      signal: this.listening.signal,
    });
  }

  end(): void {
    this.observer.disconnect();
    this.listening.abort();
  }

  private note(records: MutationRecord[]): void {
    this.changedAt = framesDrawn();
    for (const { type, target, addedNodes } of records.slice(0, limits.changedPartElements)) {
      for (const node of type === "childList" ? addedNodes : [target]) {
        if (this.rewritten.size >= limits.changedPartElements) return;
        const element = node instanceof Element ? node : parentOf(node);
        if (element && !isOurs(element)) this.rewritten.add(element);
      }
    }
  }
}

let watch: Watch | undefined;

const isSmall = (element: Element): boolean =>
  sizeOf(element, limits.changedPartElements) <= limits.changedPartElements;

/** The document and its shadow roots, or nothing if it has too many elements to be read twice for each action. */
function rootsUnlessLarge(): ParentNode[] | undefined {
  if (document.getElementsByTagName("*").length > limits.comparedElements) return undefined;
  const roots = allRoots();
  const size = roots.reduce((sum, root) => sum + root.querySelectorAll("*").length, 0);
  return size > limits.comparedElements ? undefined : roots;
}

async function outline(scope: string | undefined, call: RunningCall): Promise<string> {
  // A frame that is hidden has no size.
  if (window !== top && innerWidth * innerHeight <= 1) return "";
  return (await snapshot({ scope, interactive: false, boxes: false, origin: { x: 0, y: 0 } }, call)).text;
}

async function outlineParts(parts: (Element | undefined)[], call: RunningCall): Promise<string> {
  const shown = parts.filter(
    (part): part is Element =>
      !!part?.isConnected && (part.checkVisibility() || getComputedStyle(part).display === "contents"),
  );
  await giveRefs(shown, call);
  const texts = await Promise.all(shown.map((part) => (part.isConnected ? outline(refOf(part, call), call) : "")));
  return texts.filter(Boolean).join("\n");
}

/** Starts watching, and gives the document as it is. Of a large one, it gives only the part around `ref`. */
export async function startWatch(
  { ref }: ContentCalls["startWatch"][0],
  call: RunningCall,
): Promise<ContentCalls["startWatch"][1]> {
  watch?.end();
  const own = new Watch(new Set(document.getAnimations()));
  watch = own;
  call.onEnd(() => {
    own.end();
    if (watch === own) watch = undefined;
  });
  const roots = rootsUnlessLarge();
  const around = selfAndAncestors(ref ? elementOf(ref, call) : undefined);
  for (const root of roots ?? new Set([document, ...around.map((each) => each.getRootNode())])) own.follow(root);
  const url = location.href;
  if (roots) return { text: await outline(undefined, call), url, large: false };
  const tooLarge = around.findIndex((each) => !isSmall(each));
  const part = around[(tooLarge < 0 ? around.length : tooLarge) - 1];
  if (!part) return { text: "", url, large: true };
  await giveRefs([part], call);
  return { text: await outlineParts([part], call), url, large: true, part: refOf(part, call) };
}

/** The small parts of a large page that were rewritten outside `compared`, with alerts and dialogs first. */
function rewrittenParts(rewritten: Element[], compared: Element | undefined): Element[] {
  const apart = (element: Element): boolean =>
    !compared || !(isWithin(element, compared) || isWithin(compared, element));
  const small = new Set(rewritten.filter((element) => apart(element) && isSmall(element)));
  const isUrgent = (element: Element): boolean => element.matches(urgent) || element.querySelector(urgent) !== null;
  return [...small]
    .filter((element) => !selfAndAncestors(element).some((above) => above !== element && small.has(above)))
    .sort((a, b) => Number(isUrgent(b)) - Number(isUrgent(a)))
    .slice(0, partsShown);
}

/** Something with text in it is fading or sliding in or out, and is not yet as it will be. */
function isAnimating(earlier: Set<Animation> | undefined): boolean {
  return document.getAnimations().some((animation) => {
    const effect = animation.effect as KeyframeEffect | null;
    return (
      !earlier?.has(animation) &&
      animation.playState === "running" &&
      Number.isFinite(effect?.getComputedTiming().endTime) &&
      !effect?.pseudoElement &&
      !!effect?.target?.textContent.trim() &&
      effect
        .getKeyframes()
        .some((frame) => Object.keys(frame).some((name) => /opacity|visib|height|transform/i.test(name)))
    );
  });
}

/** Gives the document as it is now, to compare with what `startWatch` gave. Without `before`, it is a new one. */
export async function endWatch(
  { before }: ContentCalls["endWatch"][0],
  call: RunningCall,
): Promise<ContentCalls["endWatch"][1]> {
  const own = watch;
  own?.end();
  const compared = before?.part ? elementOf(before.part, call) : undefined;
  const large = before?.large || !rootsUnlessLarge();
  const rewritten = before && large ? rewrittenParts([...(own?.rewritten ?? [])], compared) : [];
  const leading = (): Element[] => leadingParts(limits.changedPartElements, partsShown);
  // A page that the action made large has no earlier part to compare with, so only its start is given.
  const parts = !large ? undefined : before?.large ? [compared && isSmall(compared) ? compared : undefined] : leading();
  const fields = [...(own?.invalid ?? [])].filter((field) => field.isConnected && field.validationMessage);
  const labels = await describe(fields, call);
  return {
    text: await (parts ? outlineParts(parts, call) : outline(undefined, call)),
    url: location.href,
    large,
    comparable: before !== undefined && (before.large ? !compared || isSmall(compared) : !large),
    elsewhere: before?.large ? await outlineParts(rewritten, call) : "",
    invalid: fields.map((field, index) => `${labels[index]}: ${JSON.stringify(field.validationMessage)}`),
    restless: own?.isRestless === true,
    animating: isAnimating(own?.animations),
    focused: document.hasFocus(),
  };
}
