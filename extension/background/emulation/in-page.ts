import { atMost } from "../../../api/contract/at-most.ts";
import { waits } from "../../../api/contract/limits.ts";
import { type Hooked, hookEmulation, type Surroundings, seeSurroundings } from "../../page/emulation-hook.ts";

const inTopPage = (tabId: number) => ({ target: { tabId }, world: "MAIN", injectImmediately: true }) as const;

/** Replaces the hook in a tab's top page. An error page takes none, and one with a dialog takes it later. */
export async function setHook(tabId: number, hooked: Hooked): Promise<void> {
  const args: [Hooked] = [JSON.parse(JSON.stringify(hooked))];
  const running = chrome.scripting.executeScript({ ...inTopPage(tabId), func: hookEmulation, args });
  await atMost(
    waits.silentFrameMs,
    running.catch(() => {}),
  );
}

/** The page can tamper with this answer, so it is only compared, and none of its text is passed on. */
export async function surroundingsOf(tabId: number, withPosition: boolean): Promise<Partial<Surroundings>> {
  const [top] = await chrome.scripting
    .executeScript({ ...inTopPage(tabId), func: seeSurroundings, args: [withPosition] })
    .catch(() => []);
  return top?.result ?? {};
}
