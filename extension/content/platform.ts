import type { RequestFrame } from "./dom/next-frame.ts";
import type { ShadowRootOf } from "./dom/shadow.ts";
import type { ContentCalls, ContentHandlers } from "./protocol.ts";

/** What differs between browsers inside a document. */
export interface ContentPlatform {
  shadowRootOf: ShadowRootOf;
  /** As a data URL, with the page's own rights. */
  readCanvas(canvas: HTMLCanvasElement): string;
  /** One that the page can read. */
  transferOf(files: File[]): DataTransfer;
  /** For a browser in which `requestAnimationFrame` does not follow the frames that the page gets. */
  requestFrame?: RequestFrame;
  handlers: Partial<ContentHandlers<keyof ContentCalls>>;
}
