import { buffer } from "node:stream/consumers";
import * as z from "zod";
import { event } from "../../contract/events.ts";
import { limits } from "../../contract/limits.ts";
import { captureInfo } from "../../contract/operations/captures.ts";
import { dataOpening } from "../report/page.ts";
import { type Imported, type Provenance, unreadable } from "./reader.ts";

const text = z.string();
const maybeText = text.optional();
const maybeNumber = z.number().optional();
const flag = z.boolean();
const date = z.iso.datetime();

const page = z.object({
  ...{ url: text, openedAt: z.number(), time: z.number(), loadedForMs: maybeNumber, isFirefox: flag, quirks: flag },
  ...{ blank: maybeText, area: z.number().exactOptional(), mainFrameArea: maybeNumber, waiting: maybeText },
  ...{ hasContent: flag, drawsFrames: flag.optional(), stoppedAt: maybeText, overlay: maybeText },
  blankFrame: z.object({ url: text, why: text }).optional(),
  newerWorker: z.object({ state: z.enum(["installing", "waiting"]), cached: z.array(text) }).optional(),
  files: z.array(
    z.object({ url: text, isModule: flag, integrity: text, crossOrigin: flag, origin: text.exactOptional() }),
  ),
  icons: z.array(text),
});
const hidden = z.object({
  elements: z.array(z.object({ label: text, documentUrl: text })),
  ...{ rule: text.exactOptional(), list: text.exactOptional(), fix: text.exactOptional() },
});
const original = z.object({ file: text, line: z.int(), column: z.int(), name: maybeText, isLibrary: flag.optional() });
const timed = event.refine(({ time }) => Math.abs(time) < 8e15, { path: ["time"] });

/** The parts of a `Report` that an import uses. Anyone may have written the file. */
const report = z.object({
  pillion: text,
  info: captureInfo.extend({ startedAt: date, stoppedAt: date.optional() }),
  browser: captureInfo.shape.browser,
  note: text.max(2 * limits.noteChars).optional(),
  screenshot: text.regex(/^data:image\/(png|jpeg);base64,[\w+/=]*$/).optional(),
  leftOut: z.array(text),
  evidence: z.object({
    before: z.object({ events: z.array(timed), coverage: text }).optional(),
    inspection: z
      .object({ page: page.exactOptional(), hidden: hidden.exactOptional(), notes: z.array(text) })
      .optional(),
    frames: z.record(text, z.object({ original: original.optional(), why: maybeText, code: maybeText })),
  }),
  events: z.array(z.looseObject({ seq: z.int() })),
  bodies: z.record(text, text),
});

const refuse = (why: string): Error => unreadable(why, "Ask for the report again, as the file that pillion wrote.");

function dataIn(html: string): { format?: unknown } | null {
  const start = html.indexOf(dataOpening);
  if (start < 0) throw unreadable("The file is a web page, and neither a HAR nor a pillion report.");
  const end = html.indexOf("</script", start);
  if (end < 0) throw refuse("The report is cut short.");
  try {
    return JSON.parse(html.slice(start + dataOpening.length, end));
  } catch {
    throw refuse("The report's data is not valid JSON.");
  }
}

export async function* readReport(
  chunks: AsyncIterable<Uint8Array>,
  provenance: Provenance,
): AsyncGenerator<Imported[]> {
  const found = dataIn((await buffer(chunks)).toString());
  if (found?.format !== 1) throw unreadable("The report is not of format 1.", "Update pillion.");
  const { data, error } = report.safeParse(found);
  if (!data) throw refuse(`The report has no valid ${error.issues[0]?.path.slice(0, 3).join(".")}.`);
  const { events, bodies, ...about } = data;
  Object.assign(provenance, { from: `pillion ${data.pillion}`, report: about });
  provenance.notes.push(...data.leftOut);
  for (const [index, each] of events.entries()) {
    const { data: valid } = timed.safeParse(each);
    const hasBody = valid && "body" in valid && valid.body;
    const body = bodies[each.seq];
    if (!valid || (hasBody && body === undefined)) throw refuse(`Event ${index + 1} of the report is not valid.`);
    yield [{ event: valid, data: hasBody ? Buffer.from(body ?? "", "base64") : undefined }];
  }
}
