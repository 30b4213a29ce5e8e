import { limits } from "../../../api/contract/limits.ts";
import { popupUser } from "../../../api/contract/link/errands.ts";
import type { Holder } from "../../rules/levels.ts";
import type { Call } from "../lifetime/call.ts";

interface Driver {
  agent: Holder;
  calls: number;
  lastCallEnded: number;
}

/** Which agents have worked in each tab, so that Stop knows whom the user means. */
export class Drivers {
  private readonly byTab = new Map<number, Map<string, Driver>>();

  note(call: Call): void {
    const { id, name } = call.agent;
    if (!id || id === popupUser.id) return;
    const drivers = this.byTab.get(call.tabId) ?? new Map<string, Driver>();
    const driver = drivers.get(id) ?? { agent: { id, name }, calls: 0, lastCallEnded: 0 };
    this.byTab.set(call.tabId, drivers.set(id, driver));
    driver.calls++;
    call.onEnd(() => Object.assign(driver, { calls: driver.calls - 1, lastCallEnded: Date.now() }));
  }

  /** Those at work there now. If none is, a capture or a patch is what the user saw, so it is all that have been. */
  of(tabId: number): Holder[] {
    const all = [...(this.byTab.get(tabId)?.values() ?? [])];
    const atWork = all.filter(({ calls, lastCallEnded }) => calls > 0 || Date.now() < lastCallEnded + limits.drivenMs);
    return (atWork.length > 0 ? atWork : all).map(({ agent }) => agent);
  }

  forget(tabId: number): void {
    this.byTab.delete(tabId);
  }
}
