import type { PageScript } from "../../../background/wallet/platform.ts";

/** A service worker that was ended leaves its scripts registered. */
const leftoversRemoved = chrome.scripting.unregisterContentScripts();

export async function startWithPages(origins: string[], scripts: PageScript[]): Promise<() => Promise<void>> {
  await leftoversRemoved;
  // A pattern with no port matches every port.
  const matches = origins.map((origin) =>
    new URL(origin).port ? `${origin}/*` : `${origin}:${origin.startsWith("https") ? 443 : 80}/*`,
  );
  const common = { matches, allFrames: true, runAt: "document_start", persistAcrossSessions: false } as const;
  await chrome.scripting.registerContentScripts(
    scripts.map(({ file, world }) => ({ id: file, js: [file], world, ...common })),
  );
  return () => chrome.scripting.unregisterContentScripts({ ids: scripts.map(({ file }) => file) });
}
