import type { emulationOperations } from "../contract/operations/emulation.ts";
import { lines, words } from "./words.ts";
import type { Writers } from "./writers.ts";

export const emulationWriters: Writers<keyof typeof emulationOperations> = {
  emulate: ({ applied, unsupported, interrupted }) =>
    lines(
      applied.length === 0 && "Nothing is emulated.",
      ...applied.map(({ setting, value, checked, except }) =>
        words(setting, value, !checked && "(set, not measured)", except && `[${except}]`),
      ),
      ...unsupported.map(({ setting, reason, instead }) => `NOT ${setting}: ${reason} ${instead}`),
      interrupted && `[${interrupted}]`,
    ),
};
