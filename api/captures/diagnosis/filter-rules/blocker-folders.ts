import { readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

export type BrowserFamily = "firefox" | "chromium";

/** Expands each `*` part of a path. A folder that is missing or closed holds nothing. */
function expand(start: string, pattern: string): string[] {
  const inside = (folder: string): string[] => {
    try {
      // Of an extension's versions, the newest comes first.
      const names = readdirSync(folder).sort((a, b) => b.localeCompare(a, "en", { numeric: true }));
      return names.map((name) => join(folder, name));
    } catch {
      return [];
    }
  };
  return pattern
    .split("/")
    .reduce((paths, part) => paths.flatMap((path) => (part === "*" ? inside(path) : join(path, part))), [start]);
}

const firefoxProfiles = [
  ...[".mozilla/firefox", ".config/mozilla/firefox", ".librewolf", "snap/firefox/common/.mozilla/firefox"],
  ".var/app/org.mozilla.firefox/.mozilla/firefox",
  "Library/Application Support/Firefox/Profiles",
  "AppData/Roaming/Mozilla/Firefox/Profiles",
];

const chromiumProfiles = [
  ...["chromium", "google-chrome", "microsoft-edge", "BraveSoftware/Brave-Browser"].map((name) => `.config/${name}`),
  ...["snap/chromium/common/chromium", ".var/app/org.chromium.Chromium/config/chromium"],
  ...["Chromium", "Google/Chrome", "Microsoft Edge", "BraveSoftware/Brave-Browser"].map(
    (name) => `Library/Application Support/${name}`,
  ),
  ...["Chromium", "Google/Chrome", "Microsoft/Edge", "BraveSoftware/Brave-Browser"].map(
    (name) => `AppData/Local/${name}/User Data`,
  ),
];

/** The folder or archive of every extension that is installed for this user, or for all users. */
export function installedExtensions(family: BrowserFamily): string[] {
  return family === "firefox"
    ? [
        ...firefoxProfiles.flatMap((profiles) => expand(homedir(), `${profiles}/*/extensions/*`)),
        ...["share", "lib", "lib64"].flatMap((folder) => expand("/usr", `${folder}/mozilla/extensions/*/*`)),
      ]
    : [
        ...chromiumProfiles.flatMap((profiles) => expand(homedir(), `${profiles}/*/Extensions/*/*`)),
        ...expand("/usr", "share/chromium/extensions/*"),
      ];
}
