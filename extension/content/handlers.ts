import { aim } from "./acting/aim.ts";
import { beginFill, endFill } from "./acting/fields.ts";
import { mediaSource, readMedia, upload } from "./acting/files.ts";
import { finishAction } from "./acting/finish-action.ts";
import { pointFromFrame } from "./acting/frame-point.ts";
import { hasBeenPointedAt } from "./acting/press-guard.ts";
import { scroll } from "./acting/scrolling.ts";
import { matchesOf, summarize } from "./acting/targets.ts";
import { focusForKeys, readTyped } from "./acting/typing.ts";
import { frameIdentity, maskFrames, pairFrames } from "./dom/child-frames.ts";
import { hideOverlayFor, showOverlay } from "./dom/overlay.ts";
import { elementOf, requireElement } from "./dom/refs.ts";
import type { ContentPlatform } from "./platform.ts";
import type { ContentHandlers, DrivingCalls, SharedContentCalls } from "./protocol.ts";
import { describeElements } from "./reading/elements.ts";
import { pastFailures } from "./reading/failures.ts";
import { pageInfo } from "./reading/page-info.ts";
import { snapshot } from "./reading/snapshot.ts";
import { readText } from "./reading/text.ts";

/** Routes each call that every browser answers to the function that does its work. */
export function sharedHandlers({
  readCanvas,
  transferOf,
}: ContentPlatform): ContentHandlers<keyof SharedContentCalls | keyof DrivingCalls> {
  return {
    settle: () => ({}),
    text: readText,
    elements: describeElements,
    failures: pastFailures,
    snapshot,
    page: pageInfo,
    mediaSource: ({ ref }, turn) => mediaSource(requireElement(ref, turn)),
    media: ({ ref }, turn) => readMedia(requireElement(ref, turn), readCanvas),

    identity: frameIdentity,
    pairFrames,
    maskFrames,
    through: pointFromFrame,

    find: (target, turn) => summarize(matchesOf(target, turn), turn),
    aim,
    pointed: hasBeenPointedAt,
    beginFill: (input, turn) => beginFill(requireElement(input.ref, turn), input, turn),
    endFill(input, turn) {
      const element = elementOf(input.ref, turn);
      return element ? endFill(element, input) : null;
    },
    focusOn: (input, turn) => focusForKeys(requireElement(input.ref, turn), input),
    typed: readTyped,
    scroll: (input, turn) => scroll(input.ref ? requireElement(input.ref, turn) : undefined, input),
    upload: (input, turn) => (turn.begin() ? upload(requireElement(input.ref, turn), input, transferOf) : {}),
    go({ by }, turn) {
      if (turn.begin()) history.go(by);
      return {};
    },
    aftermath: finishAction,

    label({ name }, turn) {
      showOverlay(name, () => turn.notice({ stop: true }));
      return {};
    },
    veil({ ms }) {
      hideOverlayFor(ms);
      return {};
    },
  };
}
