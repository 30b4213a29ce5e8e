import { limits } from "../../../api/contract/limits.ts";
import type { OpenDocument } from "../documents/document-port.ts";
import type { DocumentParts } from "../documents/documents.ts";
import { Call } from "../lifetime/call.ts";
import { Holds, PerTab } from "../lifetime/held-per-tab.ts";
import { listen, Signal } from "../lifetime/signal.ts";
import type { Link } from "../link/link.ts";
import type { DrivingPlatform } from "./platform.ts";

const longestTimerMs = 2 ** 31 - 1;

/** A time in which a tab's downloads and file pickers are an agent's, and not the user's. */
export class Claim extends Call {
  /** How many file pickers the page has asked for. None of them was shown. */
  pickers = 0;
  inFront = true;
  pickersHeld: Promise<void> | undefined;
  readonly holds = new Holds(
    () => (this.inFront ? limits.dialogMs : limits.drivenMs),
    () => this.finish(),
  );
}

/** A claim begins with an action. It outlasts that briefly in a tab that the user can touch, and longer in any other. */
export class Claims {
  /** A claimed document is about to load `url`, which is sure to be a download if `saves`. */
  readonly leaving = new Signal<[claim: Claim, doc: OpenDocument, url: string, saves: boolean]>();
  private readonly claims: PerTab<Claim> = new PerTab(() =>
    listen(chrome.tabs.onActivated, ({ tabId }) => {
      const claim = this.claims.get(tabId);
      if (claim?.holds.held) claim.inFront = true;
      else claim?.finish();
    }),
  );

  constructor(
    private readonly platform: DrivingPlatform,
    private readonly parts: DocumentParts,
    link: Link,
  ) {
    const { grants, tabs, documents } = parts;
    const end = (which: (claim: Claim) => boolean): void => {
      for (const [, claim] of this.claims.entries()) if (which(claim)) claim.finish();
    };
    link.dropped.on(() => end(() => true));
    tabs.closed.on((id) => end(({ tabId }) => tabId === id));
    grants.changed.on(() => end(({ tabId, agent }) => !grants.mayControl(tabId, agent.id)));
    documents.opened.on((doc) => this.watch(doc));
  }

  find(tabId: number): Claim | undefined {
    return this.claims.get(tabId);
  }

  /** Claims a tab for the call's agent, until the call has ended and a while after. */
  take(call: Call): Claim {
    const { tabId } = call;
    if (this.find(tabId)?.agent.id !== call.agent.id) this.find(tabId)?.finish();
    const claim = this.find(tabId) ?? this.begin(tabId, call);
    call.onEnd(claim.holds.take());
    return claim;
  }

  /** Keeps the page's file pickers from opening for as long as the claim lasts. */
  async holdPickers(claim: Claim, call: Call): Promise<void> {
    claim.pickersHeld ??= this.platform
      .holdPickers?.(claim.tabId, () => claim.pickers++, call)
      .then(
        (release) => claim.onEnd(release),
        () => void Object.assign(claim, { pickersHeld: undefined }),
      );
    await claim.pickersHeld;
  }

  private begin(tabId: number, { agent }: Call): Claim {
    const claim = this.claims.obtain(tabId, () => Object.assign(new Claim(longestTimerMs, agent), { tabId }));
    claim.onEnd(() => {
      claim.holds.end();
      this.claims.delete(tabId);
    });
    void this.parts.tabs.find(tabId).then((tab) => (claim.inFront = tab?.active !== false));
    for (const doc of this.parts.documents.openIn(tabId)) this.watch(doc);
    return claim;
  }

  private watch(doc: OpenDocument): void {
    const claim = this.find(doc.tabId);
    if (!claim || this.parts.grants.levelAt(doc.tabId, doc.places, claim.agent.id) !== "control") return;
    const release = doc.noticed.on((notice) => {
      if ("picker" in notice) claim.pickers++;
      if ("loads" in notice) this.leaving.emit(claim, doc, notice.loads, notice.saves);
    });
    claim.onEnd(release);
    doc.ask("watchFiles", {}, claim, true).catch(() => {});
  }
}
