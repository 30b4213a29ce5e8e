import { messageOf, PillionError } from "../../../api/contract/errors.ts";
import { waits } from "../../../api/contract/limits.ts";
import type { Call } from "../lifetime/call.ts";

/** Gives the window as it is afterwards. The window manager answers later, and may not give the size that was asked for. */
export async function resizeWindow(
  windowId: number,
  { width, height }: { width: number | undefined; height: number | undefined },
  call: Call,
): Promise<chrome.windows.Window> {
  let window = await chrome.windows.get(windowId);
  const fits = (): boolean => (width ?? window.width) === window.width && (height ?? window.height) === window.height;
  if (fits()) return window;
  const size = { state: "normal", ...(width && { width }), ...(height && { height }) } as const;
  await chrome.windows.update(windowId, size).catch((error) => {
    throw new PillionError(
      "unsupported",
      `The browser refused that size for its window, which is ${window.width} by ${window.height}: ${messageOf(error)}`,
      "Ask for a size that fits the screen.",
    );
  });
  for (const until = Date.now() + waits.resizeMs; Date.now() < until; await call.pause()) {
    window = await chrome.windows.get(windowId);
    if (fits()) break;
  }
  return window;
}
