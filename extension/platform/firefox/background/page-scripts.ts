import type { PageScript } from "../../../background/wallet/platform.ts";
import { firefox } from "./api.ts";

export async function startWithPages(
  origins: string[],
  scripts: (PageScript | { code: string; world: "ISOLATED" })[],
): Promise<() => Promise<void>> {
  // Firefox's match patterns cannot name a port, and its globs can.
  const matches = origins.map((origin) => `${origin.replace(/:\d+$/, "")}/*`);
  const common = {
    matches,
    includeGlobs: origins.map((origin) => `${origin}/*`),
    allFrames: true,
    runAt: "document_start",
  } as const;
  const registered = await Promise.all(
    scripts.map(({ world, ...source }) => firefox.contentScripts.register({ js: [source], world, ...common })),
  );
  return async () => void (await Promise.all(registered.map((each) => each.unregister())));
}
