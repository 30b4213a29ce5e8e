import { limits } from "../../../api/contract/limits.ts";
import type { EmulationInfo, Setting, Settings } from "../../../api/contract/operations/emulation.ts";
import type { Surroundings } from "../../page/emulation-hook.ts";
import { merged, settingsIn, valueText, without } from "../../rules/emulation.ts";
import { type DocumentParts, topOf } from "../documents/documents.ts";
import { gapIn, pageHas, whyNotTaken } from "../emulation/check.ts";
import type { Emulations } from "../emulation/emulations.ts";
import { surroundingsOf } from "../emulation/in-page.ts";
import type { EmulationPlatform } from "../emulation/platform.ts";
import type { Call } from "../lifetime/call.ts";
import type { Handlers } from "./handler.ts";

interface Parts extends DocumentParts {
  platform: EmulationPlatform;
  emulations: Emulations;
}

/** Looks at the page until it has all of the settings, or has had its time. */
async function lookAtPage(settings: Settings, call: Call, { documents }: Parts): Promise<Surroundings> {
  const until = Date.now() + Math.min(limits.emulationCheckMs, call.remainingMs / 2);
  for (;;) {
    const page = await documents.read(topOf(call.tabId), call, async (doc) => {
      const seen = await call.within(surroundingsOf(call.tabId, settings.latitude !== undefined));
      // This fails if another document has taken the tab, whose answer it would then be.
      await doc.ask("settle", {}, call);
      return seen as Surroundings;
    });
    if (Date.now() > until || settingsIn(settings).every((name) => pageHas(name, settings, page) !== false))
      return page;
    await call.pause();
  }
}

async function emulate(asked: Settings, call: Call, parts: Parts): Promise<EmulationInfo> {
  const { platform, emulations, tabs } = parts;
  const { url } = await tabs.page(call.tabId, call);
  const refusals = { ...platform.cannotEmulate };
  const possible = (): Settings => without(asked, Object.keys(refusals) as Setting[]);
  Object.assign(refusals, await emulations.set(possible(), url, call));
  const applied: EmulationInfo["applied"] = [];
  const settings = possible();
  if (settingsIn(settings).length > 0) {
    const page = await lookAtPage(settings, call, parts);
    for (const setting of settingsIn(settings)) {
      const has = pageHas(setting, settings, page);
      const except = [platform.emulationGap(setting, settings), gapIn(setting, settings, page)]
        .filter(Boolean)
        .join(" ");
      if (has === false) refusals[setting] = whyNotTaken(setting, page);
      else applied.push({ setting, value: valueText(setting, settings), checked: !!has, except: except || undefined });
    }
  }
  const unsupported = settingsIn(asked).flatMap((setting) =>
    refusals[setting] ? { setting, ...refusals[setting] } : [],
  );
  // What the answer calls unsupported must not stay half in force.
  if (unsupported.length > 0) await emulations.set(possible(), url, call);
  return { applied, unsupported };
}

export const emulationHandlers = (parts: Parts): Handlers<"emulate" | "emulation_note"> => ({
  emulation_note: async (_, { tabId }) => ({ note: parts.emulations.noteOn(tabId) }),

  async emulate({ tab: _tab, timeoutMs: _timeoutMs, reset, ...given }, call) {
    const { emulations } = parts;
    const { interrupted } = emulations.of(call.tabId) ?? {};
    if (reset) await emulations.end((tabId) => tabId === call.tabId);
    const earlier = emulations.of(call.tabId);
    const asked = merged(earlier?.settings ?? {}, given);
    if (settingsIn(asked).length === 0) return { applied: [], unsupported: [], interrupted };
    try {
      return { ...(await emulate(asked, call, parts)), interrupted };
    } catch (error) {
      emulations.restore(call.tabId, earlier);
      throw error;
    }
  },
});
