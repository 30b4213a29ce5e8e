import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { PillionError } from "../../contract/errors.ts";
import { limits } from "../../contract/limits.ts";
import { browserOfTab } from "../../contract/tab-id.ts";
import { fileResponse } from "../file-response.ts";
import { pdfText } from "../files/pdf-text.ts";
import { openSavedFile } from "../files/saved-file.ts";
import type { Call, Handlers } from "./handler.ts";

async function openDownload({ id, timeoutMs }: { id: string; timeoutMs: number }, { bridge, caller }: Call) {
  // A download's id starts as a tab's does. Any other browser answers that it has no such download.
  const browser = bridge.browsers.all().find((each) => each.id === browserOfTab(id)) ?? bridge.browsers.choose({});
  const saved = await browser.call("find_download", { id, timeoutMs }, caller);
  return { browser, saved, file: await openSavedFile(saved, bridge.home) };
}

function plainText(bytes: Uint8Array): { text: string; note?: string } {
  const text = new TextDecoder().decode(bytes);
  if (text.includes("\0"))
    throw new PillionError("unsupported", "That file is neither UTF-8 text nor a PDF.", bytesHint);
  return { text, ...(text.includes("\ufffd") && { note: "Bytes that are not UTF-8 are shown as \ufffd." }) };
}

const bytesHint = "Save its bytes with `pillion download ID -o FILE`, or GET /v1/downloads/{id}.";

export const downloadHandlers: Handlers<"get_download" | "get_download_text"> = {
  async get_download(input, call) {
    const { saved, file } = await openDownload(input, call);
    return fileResponse(Readable.toWeb(file) as ReadableStream, saved.mimeType, undefined);
  },

  async get_download_text({ id, offset, maxChars, timeoutMs }, call) {
    const deadline = Date.now() + timeoutMs;
    const { browser, saved, file } = await openDownload({ id, timeoutMs }, call);
    const { name, mimeType } = saved;
    const tooLarge = new PillionError("too_large", `It is over ${limits.fileTextBytes / 1e6} MB.`, bytesHint);
    const reading = saved.bytes > limits.fileTextBytes ? Promise.reject(tooLarge) : buffer(file);
    const bytes = await reading.finally(() => file.destroy());
    const isPdf = bytes.toString("latin1", 0, 5) === "%PDF-";
    const { text, note } = isPdf ? await pdfText(bytes, deadline) : plainText(bytes);
    const page = await browser.call("page_of_text", { text, mimeType, offset, maxChars, timeoutMs }, call.caller);
    return { ...page, name, note };
  },
};
