import { waits } from "../../../api/contract/limits.ts";
import type { PageState } from "../../../api/contract/page-state.ts";
import { type DocumentParts, topOf } from "../documents/documents.ts";
import type { Drawing } from "../driving/drawing.ts";
import type { Handlers } from "./handler.ts";

type Look = Omit<PageState, "isFirefox">;

const isUndrawn = ({ blank, waiting }: Look): boolean => !!(blank || waiting);

/** A page that has only just loaded may yet draw. */
function mayChange(page: Look, patienceMs: number): boolean {
  if (page.newerWorker?.state === "installing") return true;
  return isUndrawn(page) && !page.overlay && (page.loadedForMs ?? patienceMs) < patienceMs;
}

export const inspectionHandlers = ({
  documents,
  grants,
  drawing,
}: DocumentParts & { drawing: Drawing }): Handlers<"inspect_page"> => ({
  async inspect_page({ patienceMs }, call) {
    const { tabId } = call;
    const until = Date.now() + Math.min(patienceMs, call.remainingMs / 2);
    const look = () => documents.ask(topOf(tabId), "pageState", {}, call);
    // A background tab draws no frames, so a page is not taken for blank until it has had some.
    const lookOnceDrawn = async (): Promise<Look> => {
      await drawing.hold(call);
      const drawsFrames = await documents.read(topOf(tabId), call, (doc) => drawing.frames(doc, call));
      return { ...(await look()), drawsFrames };
    };
    let page = await look();
    if (isUndrawn(page) && page.loadedForMs !== undefined) page = await lookOnceDrawn();
    while (Date.now() < until && mayChange(page, patienceMs)) {
      await call.pause(waits.lookAgainMs);
      page = await lookOnceDrawn();
    }
    const inReach = (url: string): boolean => grants.reaches(tabId, [page.url, url], call.agent.id);
    const { stoppedAt, newerWorker, files, icons } = page;
    return {
      ...page,
      isFirefox: location.protocol === "moz-extension:",
      stoppedAt: stoppedAt && inReach(stoppedAt) ? stoppedAt : undefined,
      newerWorker: newerWorker && { ...newerWorker, cached: newerWorker.cached.filter(inReach) },
      files: files.filter(({ url }) => inReach(url)),
      icons: icons.filter(inReach),
    };
  },
});
