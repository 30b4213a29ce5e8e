import { PillionError } from "../../../api/contract/errors.ts";
import { limits, waits } from "../../../api/contract/limits.ts";
import type { Box } from "../../content/protocol.ts";
import { changedLines, findLines, pageOfLines } from "../../rules/outline.ts";
import type { Context, Handlers } from "../context.ts";
import { DocumentGone } from "../documents/document-port.ts";
import { hasTarget, locate, pairFrames } from "../documents/locate.ts";
import type { Call } from "../lifetime/call.ts";
import { drawRefs } from "../reading/draw-refs.ts";
import { outlineOf } from "../reading/snapshots.ts";
import { framesOf } from "../tabs/frames.ts";

const corner = { x: 0, y: 0 };

/** Takes a picture while the frames that are out of reach are blanked. Gives how many those were. */
async function masked(
  tabId: number,
  call: Call,
  context: Context,
  take: () => Promise<string>,
): Promise<[string, number]> {
  const { grants, documents } = context;
  const hiddenNow = async () =>
    (await framesOf(tabId)).filter(
      ({ places }) => !grants.reaches(tabId, places) && grants.reaches(tabId, places.slice(0, -1)),
    );
  const hidden = grants.rules.blocked.length > 0 ? await hiddenNow() : [];
  const parents = [...new Set(hidden.map(({ parent }) => parent ?? 0))];
  const mask = (ms: number): Promise<boolean[]> =>
    Promise.all(
      parents.map((frameId) =>
        documents.read({ tabId, frameId }, call, async (doc) => {
          if (ms > 0) await pairFrames(doc, call, context);
          return doc.ask("maskFrames", { ms }, call);
        }),
      ),
    );
  try {
    if ((await mask(call.remainingMs + waits.pastDeadlineMs)).includes(false)) {
      throw new PillionError(
        "site_not_allowed",
        "The page holds a blocked site's frame that cannot be masked.",
        "Use a snapshot instead.",
      );
    }
    const picture = await take();
    const newcomers =
      grants.rules.blocked.length > 0
        ? (await hiddenNow()).filter(({ id }) => !hidden.some((each) => each.id === id))
        : [];
    if (newcomers.length > 0) throw new DocumentGone();
    return [picture, hidden.length];
  } finally {
    await mask(0).catch(() => {});
  }
}

export const seeingHandlers: Handlers<"get_snapshot" | "get_screenshot" | "get_media"> = {
  async get_snapshot(input, call, context) {
    const { interactive, boxes, find, since, ref, selector } = input;
    const tabId = await context.tabs.resolve(input.tab);
    const scope = hasTarget(input) ? await locate(tabId, input, "presence", call, context) : undefined;
    const start = { tabId, frameId: scope?.doc.frameId ?? 0, scope: scope?.ref, origin: corner };
    const { text: whole, ...about } = await outlineOf(start, { interactive, boxes }, call, context);
    const view = JSON.stringify([tabId, interactive, boxes, ref, selector]);
    const before = since === undefined ? undefined : context.snapshots.find(view, since);
    const version = context.snapshots.keep(view, whole);
    const narrow = (outline: string): string => (find ? findLines(outline, find) : outline);
    const changes = before === undefined ? undefined : changedLines(narrow(before), narrow(whole));
    const why =
      before === undefined
        ? "that version is not kept for this tab with these options"
        : "most of the page has changed";
    const { text: snapshot, ...paging } = pageOfLines(changes ?? narrow(whole), input);
    return {
      snapshot,
      version,
      ...about,
      ...paging,
      whole: since !== undefined && changes === undefined ? why : undefined,
    };
  },

  async get_screenshot(input, call, context) {
    const { fullPage, format, maxWidth, labels, x = 0, y = 0, width, height } = input;
    const { tabs, documents, platform } = context;
    const tabId = await tabs.resolve(input.tab);
    return documents.read({ tabId, frameId: 0 }, call, async (doc) => {
      const element =
        width === undefined && hasTarget(input) ? await locate(tabId, input, "sight", call, context) : undefined;
      const [page, { active: inFront }] = await Promise.all([
        doc.ask("page", {}, call),
        tabs.get(tabId),
        doc.ask("veil", { ms: call.remainingMs }, call),
      ]);
      const { viewport, scrollWidth, scrollHeight, pixelRatio } = page;
      const whole = { x: -viewport.x, y: -viewport.y, width: scrollWidth, height: scrollHeight };
      const wanted = fullPage
        ? whole
        : (element?.box ?? { x, y, width: width ?? viewport.width, height: height ?? viewport.height });
      const side = (length: number): number => Math.max(1, Math.min(Math.round(length), limits.pictureSide));
      const area: Box = { x: wanted.x, y: wanted.y, width: side(wanted.width), height: side(wanted.height) };
      area.height = Math.min(area.height, Math.floor(limits.picturePixels / area.width));
      const scale = Math.min(1, (maxWidth ?? area.width) / area.width);
      const shot = {
        area: { ...area, x: Math.max(0, area.x + viewport.x), y: Math.max(0, area.y + viewport.y) },
        viewport,
        scale,
        pixelRatio,
        inFront,
        format,
      };
      const [picture, hidden] = await masked(tabId, call, context, () => platform.screenshot(tabId, shot, call));
      // This fails if the page has gone meanwhile, when the picture could be of the next one.
      await doc.ask("veil", { ms: 0 }, call);
      const mimeType = `image/${format}`;
      const outline =
        labels &&
        (await outlineOf({ tabId, frameId: 0, origin: corner }, { interactive: true, boxes: true }, call, context));
      const cut = area.width < Math.round(wanted.width) || area.height < Math.round(wanted.height);
      const incomplete = [
        cut &&
          `cut to ${area.width} by ${area.height} of ${Math.round(wanted.width)} by ${Math.round(wanted.height)} pixels`,
        element?.clipped && "only the part that its scrolling box shows",
        hidden && `${hidden} frames out of reach are masked`,
      ];
      return {
        mimeType,
        base64: outline ? await drawRefs(picture, mimeType, outline.text, area) : picture,
        incomplete: incomplete.filter(Boolean).join("; ") || undefined,
      };
    });
  },

  async get_media(input, call, context) {
    const tabId = await context.tabs.resolve(input.tab);
    const { doc: found, ref } = await locate(tabId, input, "presence", call, context);
    return context.documents.read(found, call, async (doc) => {
      context.grants.check(tabId, [...doc.places, await doc.ask("mediaSource", { ref }, call)]);
      const { url, ...file } = await doc.ask("media", { ref }, call);
      context.grants.check(tabId, [...doc.places, url]);
      return file;
    });
  },
};
