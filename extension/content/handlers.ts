import { PillionError } from "../../api/contract/errors.ts";
import { aim, through } from "./acting/aim.ts";
import { beginFill, endFill, fieldOf, heldBy } from "./acting/fields.ts";
import { mediaSource, readMedia, upload } from "./acting/files.ts";
import { focus } from "./acting/focus.ts";
import { disarmGuard, hasBeenPointedAt } from "./acting/press-guard.ts";
import { scroll } from "./acting/scrolling.ts";
import { focusedElement, isWithin, matchesOf, summarize } from "./acting/targets.ts";
import { identity, maskFrames, pairFrames } from "./dom/child-frames.ts";
import { showOverlay, veilOverlay } from "./dom/overlay.ts";
import { elementOf } from "./dom/refs.ts";
import { rawValue } from "./dom/states.ts";
import type { ContentPlatform } from "./platform.ts";
import type { ContentHandlers, DrivingCalls, Turn } from "./protocol.ts";
import { snapshot } from "./reading/snapshot.ts";

function found(ref: string, turn: Turn): Element {
  const element = elementOf(ref, turn);
  if (element) return element;
  throw new PillionError(
    "stale_ref",
    `The page removed ${ref} in the middle of the action.`,
    "Take a snapshot to see what it shows now.",
  );
}

/** Lets what the page's handlers queued run. Timers are no use for this, since they run a second late in background tabs. */
export function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(0);
  }).finally(() => port1.close());
}

let typedInto: { field: Element; before: string | undefined } | undefined;

export function drivingHandlers({ readCanvas, transferOf }: ContentPlatform): ContentHandlers<keyof DrivingCalls> {
  return {
    ...{ aim, through, identity, pairFrames, maskFrames, pointed: hasBeenPointedAt },
    snapshot: ({ scope, ...options }, turn) =>
      snapshot({ ...options, root: scope ? found(scope, turn) : document.documentElement }, turn),
    find: (target, turn) => summarize(matchesOf(target, turn), turn),
    beginFill: (input, turn) => beginFill(found(input.ref, turn), input, turn),
    endFill: (input, turn) => {
      const element = elementOf(input.ref, turn);
      return element ? endFill(element, input) : null;
    },
    scroll: (input, turn) => scroll(input.ref ? found(input.ref, turn) : undefined, input),
    upload: (input, turn) => (turn.begin() ? upload(found(input.ref, turn), input, transferOf) : {}),
    mediaSource: ({ ref }, turn) => mediaSource(found(ref, turn)),
    media: ({ ref }, turn) => readMedia(found(ref, turn), readCanvas),
    go({ by }, turn) {
      if (turn.begin()) history.go(by);
      return {};
    },

    label({ name }, turn) {
      showOverlay(name, () => turn.notice({ stop: true }));
      return {};
    },

    veil({ ms }) {
      veilOverlay(ms);
      return {};
    },

    focusOn({ ref, label, forText }, turn) {
      const element = found(ref, turn);
      const field = forText ? fieldOf(element) : element;
      const before = rawValue(field);
      if (forText && (field === document.body ? before === undefined : (field as HTMLInputElement).readOnly === true)) {
        throw new PillionError(
          "not_interactable",
          field === document.body ? "No field has the focus." : `${label} is read-only.`,
          "Give a target to type into, or use press for a shortcut.",
        );
      }
      if (forText && before === undefined && field.matches("button, a[href], input, summary, [role=button]")) {
        throw new PillionError(
          "not_interactable",
          `${label} takes no text.`,
          "Give a field as the target, or use press.",
        );
      }
      if (focusedElement() !== field) {
        focus(field === document.body && before === undefined ? undefined : field);
        if (field !== document.body && !isWithin(focusedElement(), field))
          throw new PillionError(
            "not_interactable",
            `${label} cannot take the focus.`,
            "Click it, and send the keys with no target.",
          );
        // As after a click past the end of its text.
        if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
          if (field.selectionStart !== null) field.setSelectionRange(field.value.length, field.value.length);
        } else if (before !== undefined && !(field instanceof HTMLSelectElement)) {
          getSelection()?.selectAllChildren(field);
          getSelection()?.collapseToEnd();
          document.dispatchEvent(new Event("selectionchange"));
        }
      }
      const { selectionStart, selectionEnd } = field as HTMLInputElement;
      const typing = { field, before: selectionStart === selectionEnd ? before : undefined };
      // A field may take the text and then empty itself, as one for tags does.
      if (forText)
        field.addEventListener(
          "input",
          () => rawValue(field) === before || Object.assign(typing, { before: undefined }),
          { once: true },
        );
      typedInto = typing;
      return {};
    },

    typed() {
      const { field, before } = typedInto ?? {};
      typedInto = undefined;
      return {
        value: field && heldBy(field),
        unchanged: field !== undefined && before !== undefined && rawValue(field) === before,
      };
    },

    async aftermath({ tasks }, turn) {
      for (let task = 0; task < tasks; task++) await nextTask();
      return { ...(await disarmGuard(turn)), url: location.href, leavingFor: turn.leavingFor() };
    },

    page() {
      const [timing] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
      const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
      const viewport = { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight };
      return {
        url: location.href,
        title: document.title,
        status: timing?.responseStatus || undefined,
        viewport,
        scrollWidth,
        scrollHeight,
        pixelRatio: devicePixelRatio,
      };
    },
  };
}
