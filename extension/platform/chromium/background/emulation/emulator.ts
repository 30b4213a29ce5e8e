import { atMost } from "../../../../../api/contract/at-most.ts";
import { waits } from "../../../../../api/contract/limits.ts";
import type { Setting, Settings } from "../../../../../api/contract/operations/emulation.ts";
import { setHook } from "../../../../background/emulation/in-page.ts";
import type { EmulatedTab, Emulator, Refusals } from "../../../../background/emulation/platform.ts";
import { OneAtATime } from "../../../../background/lifetime/one-at-a-time.ts";
import { type Release, releaseAll } from "../../../../background/lifetime/signal.ts";
import { hookEmulation } from "../../../../page/emulation-hook.ts";
import { positionOf, screenOf, settingsIn, without } from "../../../../rules/emulation.ts";
import type { Attachment } from "../debugger/attachment.ts";
import type { Session } from "../debugger/session.ts";
import { enableNetworkEvents } from "../network/network.ts";
import { overridesFor } from "./overrides.ts";
import { SharedProcess } from "./shared-process.ts";

const processWide: Setting[] = ["cpuSlowdown", "locale", "timezone"];

const sharesProcess = {
  reason: "It would change another tab too, which shares this tab's process.",
  instead: "Close the site's other tabs, or use a launched browser.",
};

export function emulationGap(setting: Setting): string | undefined {
  if (setting === "position") return "A frame gets it only with the user's permission.";
  if (!processWide.includes(setting)) return undefined;
  return setting === "locale" ? "Frames from other sites keep their formats." : "Not in frames from other sites.";
}

/** Emulates through the debugger, which it holds until it stops. */
export class DebuggerEmulator implements Emulator {
  private asked: Settings = {};
  private inForce: Settings = {};
  private sent = new WeakMap<Session, Settings>();
  /** The script that starts the position's hook with each page. The debugger alone would need the user's permission. */
  private script: { position: string; identifier: string } | undefined;
  private isHooked = false;
  private readonly queue = new OneAtATime();
  private readonly process: SharedProcess;
  readonly stop: Release;

  constructor(
    private readonly attachment: Attachment,
    private readonly tab: EmulatedTab,
    onStop: () => void,
  ) {
    const recheck = (): void => void (this.wantsProcess().length > 0 && this.update().catch(() => {}));
    this.process = new SharedProcess(attachment.tabId, recheck);
    const unobserve = attachment.observe({
      usesNetwork: true,
      on: {},
      enable: (session) => this.send(session),
      lost: (why) => {
        this.sent = new WeakMap();
        this.script = undefined;
        // The tab may be in another process by the time that the debugger is back.
        this.inForce = without(this.inForce, processWide);
        tab.interrupted(`It was interrupted: ${why}.`);
      },
      regained: () => void this.update().catch(() => {}),
    });
    this.stop = releaseAll(this.process.stop, unobserve, attachment.hold(), onStop);
  }

  async apply(settings: Settings): Promise<Refusals> {
    this.asked = settings;
    // A debugger that was taken away has taken its overrides with it.
    if (settingsIn(settings).length > 0) await this.attachment.ready();
    const refusals = await this.update();
    const position = positionOf(settings);
    if (position || this.isHooked) await setHook(this.attachment.tabId, { position });
    this.isHooked = !!position;
    return refusals;
  }

  private wantsProcess(): Setting[] {
    return settingsIn(this.asked).filter((name) => processWide.includes(name));
  }

  private update(): Promise<Refusals> {
    return this.queue.run(async () => {
      const { attachment, process } = this;
      const wanted = this.wantsProcess();
      const isHeldBack = wanted.length > 0 && (process.isExpectingOthers || (await process.isShared()));
      if (isHeldBack && settingsIn(this.inForce).some((name) => wanted.includes(name)))
        this.tab.interrupted(`${wanted.join(", ")} paused while another tab loaded this site or shared its process.`);
      this.inForce = isHeldBack ? without(this.asked, processWide) : this.asked;
      if (attachment.isAttached) {
        const sending = [...attachment.sessions.map((session) => this.send(session)), this.keepScript()];
        await atMost(waits.silentFrameMs, Promise.allSettled(sending));
      }
      return isHeldBack ? Object.fromEntries(wanted.map((name) => [name, sharesProcess])) : {};
    });
  }

  /** Sends only what has changed, so that nothing is cleared that the user's own DevTools set. */
  private async send(session: Session): Promise<void> {
    const before = overridesFor(this.sent.get(session) ?? {}, session).map((command) => JSON.stringify(command));
    this.sent.set(session, this.inForce);
    session.isMobile = !!screenOf(this.inForce).system;
    const changed = overridesFor(this.inForce, session).filter((command, at) => JSON.stringify(command) !== before[at]);
    await Promise.allSettled([
      changed.length > 0 && this.inForce.network && enableNetworkEvents(session),
      ...changed.map(([method, params]) => session.send(method, params as never)),
    ]);
  }

  private async keepScript(): Promise<void> {
    const { root } = this.attachment;
    const position = JSON.stringify(positionOf(this.inForce));
    if (position === this.script?.position) return;
    if (this.script) void root.tell("Page.removeScriptToEvaluateOnNewDocument", { identifier: this.script.identifier });
    this.script = undefined;
    if (!position) return;
    const source = `(${hookEmulation})({ position: ${position} })`;
    this.script = { position, ...(await root.send("Page.addScriptToEvaluateOnNewDocument", { source })) };
  }
}
