import { limits } from "../../../api/contract/limits.ts";
import { patchMatcher } from "../../../api/contract/matching.ts";
import type { PatchRule } from "../../../api/contract/operations/patches.ts";
import type { Patch } from "./platform.ts";

// Chromium may end the service worker at any time, so patches are kept in `storage.session` too.
// A rule can be large, so it is written once, apart from the counts that change.

type State = Omit<Patch, "rule" | "matches" | "claimed" | "notes"> & { notes: string[] };

const [ruleKey, stateKey] = ["patch-rule:", "patch-state:"];
const lostNote = "Its body was too large to keep when the browser restarted pillion, so it now drops its requests.";

export function saveState({ rule: _rule, matches: _matches, claimed: _claimed, notes, ...state }: Patch): void {
  chrome.storage.session
    .set({ [stateKey + state.id]: { ...state, notes: [...notes] } satisfies State })
    .catch(() => {});
}

export async function savePatch(patch: Patch): Promise<void> {
  const { match, method, contains, operation, times, body, requestBody, replace, replay } = patch.rule;
  const save = (rule: PatchRule & { lost?: true }): Promise<void> =>
    chrome.storage.session.set({ [ruleKey + patch.id]: rule });
  saveState(patch);
  // The storage is small, and the grants need their share of it.
  const size = [body, requestBody, replace, replay && JSON.stringify(replay)].reduce(
    (sum, text) => sum + (text?.length ?? 0),
    0,
  );
  const fits = size === 0 || size + ((await chrome.storage.session.getBytesInUse?.(null)) ?? 0) < limits.keptPatchBytes;
  await save(fits ? patch.rule : { match, method, contains, operation, times, action: "drop", lost: true });
}

export function forgetPatches(patches: Patch[]): Promise<void> {
  return chrome.storage.session.remove(patches.flatMap(({ id }) => [ruleKey + id, stateKey + id]));
}

/** The patches that an earlier service worker left, oldest first. */
export async function storedPatches(): Promise<Patch[]> {
  const stored = await chrome.storage.session.get(null);
  return Object.keys(stored)
    .filter((key) => key.startsWith(ruleKey))
    .map((key): Patch => {
      const { lost, ...rule } = stored[key] as PatchRule & { lost?: true };
      const state = stored[key.replace(ruleKey, stateKey)] as State;
      const notes = new Set([...state.notes, ...(lost ? [lostNote] : [])]);
      return { ...state, rule, notes, matches: patchMatcher(rule.match), claimed: 0 };
    })
    .sort((a, b) => a.order - b.order);
}
