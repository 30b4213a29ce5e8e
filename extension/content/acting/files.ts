import { PillionError } from "../../../api/contract/errors.ts";
import { limits } from "../../../api/contract/limits.ts";
import type { LinkFile } from "../../../api/contract/operations/seeing.ts";
import { fromByteString } from "../../rules/bytes.ts";
import { fetchAsPage } from "../dom/page-fetch.ts";
import type { ContentCalls } from "../protocol.ts";
import { announceChange, fieldOf } from "./fields.ts";
import { takePickerField } from "./watch-files.ts";

const typesByEnding: Record<string, string> = {
  ...{
    png: "image/png",
    jpg: "image/jpeg",
    jpeg: "image/jpeg",
    gif: "image/gif",
    webp: "image/webp",
    svg: "image/svg+xml",
  },
  ...{
    txt: "text/plain",
    csv: "text/csv",
    html: "text/html",
    pdf: "application/pdf",
    json: "application/json",
    zip: "application/zip",
  },
  ...{ mp3: "audio/mpeg", mp4: "video/mp4", webm: "video/webm" },
};

const isFileField = (element: unknown): element is HTMLInputElement =>
  element instanceof HTMLInputElement && element.type === "file";

export function uploadTarget(element: Element): ContentCalls["uploadTarget"][1] {
  if (isFileField(fieldOf(element))) return "field";
  return element.closest("button, a, input, [role=button], [role=menuitem]") ? "button" : "other";
}

/** Gives false if the page did not take a drop. A picker's button may be gone by now, so `target` finds it only if need be. */
export function upload(
  target: () => Element,
  { files, label, way, endEvent = "" }: ContentCalls["upload"][0],
  transferOf: (files: File[]) => DataTransfer,
): boolean {
  const dataTransfer = transferOf(
    files.map(({ name, mimeType, base64 }) => {
      const type = mimeType || typesByEnding[name.split(".").at(-1)?.toLowerCase() ?? ""];
      return new File([fromByteString(atob(base64))], name, { type });
    }),
  );
  if (way === "drop") return drop(target(), dataTransfer, endEvent);
  const field = way === "picker" ? takePickerField() : fieldOf(target());
  if (!isFileField(field) || field.webkitdirectory)
    throw new PillionError(
      "unsupported",
      `${label} asks for a folder, or for files in a way that only the user can answer.`,
      "Look for a drop zone or a file field.",
    );
  if (field.disabled)
    throw new PillionError("not_interactable", `${label} is disabled.`, "Do first whatever the page is waiting for.");
  if (files.length > 1 && !field.multiple)
    throw new PillionError("value_rejected", `${label} takes one file.`, "Give it one.");
  field.files = dataTransfer.files;
  announceChange(field);
  return true;
}

/** Many pages cancel every drop, only to keep the browser from opening the file. So the drop hook says if one was read. */
function drop(element: Element, dataTransfer: DataTransfer, endEvent: string): boolean {
  const ignored = (type: string): boolean =>
    element.dispatchEvent(new DragEvent(type, { bubbles: true, cancelable: true, composed: true, dataTransfer }));
  ignored("dragenter");
  const isWelcome = !ignored("dragover");
  if (isWelcome) window.dispatchEvent(new Event(`${endEvent}-drop`));
  ignored(isWelcome ? "drop" : "dragleave");
  return !window.dispatchEvent(new Event(endEvent, { cancelable: true }));
}

function mediaIn(element: Element): Element {
  const media = element.matches("img, video, audio, canvas")
    ? element
    : element.querySelector("img, video, audio, canvas");
  if (media) return media;
  throw new PillionError(
    "not_interactable",
    "That is no image, video, audio or canvas.",
    "A screenshot can picture any element.",
  );
}

export function mediaSource(element: Element): string {
  const { currentSrc, src } = mediaIn(element) as HTMLImageElement;
  const url = currentSrc || src || "";
  return url.startsWith("data:") ? "" : url;
}

const asFile = (dataUrl: string): LinkFile => ({
  mimeType: /^data:([^;,]*)/.exec(dataUrl)?.[1] ?? "",
  base64: dataUrl.slice(dataUrl.indexOf(";base64,") + 8),
});

/** `readCanvas` has the page's rights, and throws where the page could not read the pixels. */
export async function readMedia(
  element: Element,
  readCanvas: (canvas: HTMLCanvasElement) => string,
): Promise<LinkFile & { url: string }> {
  const media = mediaIn(element);
  const { currentSrc, src } = media as HTMLImageElement;
  const url = currentSrc || src;
  const get = (credentials: RequestCredentials) =>
    fetchAsPage(url, { credentials, cache: "force-cache" }).catch(() => undefined);
  const response = url ? ((await get("include")) ?? (await get("same-origin"))) : undefined;
  if (response && !response.ok)
    throw new PillionError(
      "not_found",
      `Its server answered ${response.status}.`,
      "A screenshot shows what is on the page.",
    );
  if (response) {
    const tooLarge = new PillionError(
      "too_large",
      `It is over ${limits.mediaBytes / 1e6} MB.`,
      "Take a screenshot of it.",
    );
    if (Number(response.headers.get("content-length")) > limits.mediaBytes) throw tooLarge;
    const blob = await response.blob();
    if (blob.size > limits.mediaBytes) throw tooLarge;
    const reader = new FileReader();
    await new Promise((resolve) => Object.assign(reader, { onloadend: resolve }).readAsDataURL(blob));
    return { ...asFile(String(reader.result)), url: response.url.startsWith("data:") ? "" : response.url };
  }
  try {
    if (media instanceof HTMLCanvasElement) return { ...asFile(readCanvas(media)), url: "" };
    const { naturalWidth: width, naturalHeight: height } = media as HTMLImageElement;
    if (width) {
      const canvas = Object.assign(document.createElement("canvas"), { width, height });
      canvas.getContext("2d")?.drawImage(media as HTMLImageElement, 0, 0);
      return {
        ...asFile(readCanvas(canvas)),
        url: "",
        incomplete: "redrawn as PNG, since its source cannot be fetched again",
      };
    }
  } catch {
    // Its pixels are another site's.
  }
  throw new PillionError(
    "unsupported",
    "The page itself cannot read it: it is another site's, is streamed, or has not loaded.",
    "Take a screenshot of it.",
  );
}
