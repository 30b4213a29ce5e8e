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
  /** For a browser that does not tell of file pickers itself. Hears of each click on a link or a field. */
  watchClicks?(signal: AbortSignal, clicked: (element: Element, prevent: () => void) => void): void;
  handlers: Partial<ContentHandlers<keyof ContentCalls>>;
}
