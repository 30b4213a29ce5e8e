import { createHash } from "node:crypto";
import { mkdirSync, readlinkSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { PillionError } from "../contract/errors.ts";
import { version } from "../contract/version.ts";
import type { BrowserKind } from "./browser-kind.ts";
import { type Files, pairedCopy, readExtension } from "./extension-files.ts";

const quietStart = [
  "--no-first-run",
  "--no-default-browser-check",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--hide-crash-restore-bubble",
];

function unpack(files: Files, folder: string): string {
  rmSync(folder, { recursive: true, force: true });
  for (const [name, bytes] of Object.entries(files)) {
    const path = join(folder, name);
    if (name.endsWith("/") || relative(folder, path).startsWith("..")) continue;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, bytes, { mode: 0o600 });
  }
  return folder;
}

/** A kept profile goes on running the service worker that it has cached, unless both the extension's version and the worker's name are new. */
function withNamedWorker({
  files: { "background.js": worker = new Uint8Array(), ...files },
  manifest,
}: ReturnType<typeof pairedCopy>): Files {
  const hash = createHash("sha256").update(worker).digest();
  const name = `background-${hash.toString("hex", 0, 6)}.js`;
  const renamed = JSON.stringify({
    ...manifest,
    version: `${version}.${hash.readUInt16BE()}`,
    background: { service_worker: name },
  });
  return { ...files, [name]: worker, "manifest.json": new TextEncoder().encode(renamed) };
}

/** Chromium keeps a socket in a temporary folder of its own, and links to it from the profile. */
function socketFolders(profile: string): string[] {
  try {
    const folder = dirname(readlinkSync(join(profile, "SingletonSocket")));
    return /\/\.?(org|com)\.[\w.]+\.\w{6}$/.test(folder) ? [folder] : [];
  } catch {
    return [];
  }
}

export const chromium: BrowserKind = {
  title: "Chromium",
  // Branded Chrome comes last, since it will not load an extension by itself.
  commands: [
    "chromium",
    "chromium-browser",
    "brave-browser",
    "brave",
    "microsoft-edge",
    "google-chrome",
    "google-chrome-stable",
  ],
  macPaths: ["Chromium", "Brave Browser", "Microsoft Edge", "Google Chrome"].map(
    (name) => `${name}.app/Contents/MacOS/${name}`,
  ),
  windowsPaths: [
    "Chromium/Application/chrome.exe",
    "BraveSoftware/Brave-Browser/Application/brave.exe",
    "Microsoft/Edge/Application/msedge.exe",
    "Google/Chrome/Application/chrome.exe",
  ],
  installHint: "Chromium, Edge or Brave 125 or newer (on Debian: apt install chromium)",
  manualSteps: (extension) =>
    `Open chrome://extensions, turn on "Developer mode", choose "Load unpacked", and pick\n${extension}`,

  async prepare(plan) {
    const { profile, headless, url } = plan;
    if (profile.includes(","))
      throw new PillionError(
        "invalid_request",
        `Chromium cannot load an extension from ${profile}.`,
        "Give --profile a path with no comma.",
      );
    const own = unpack(withNamedWorker(pairedCopy(plan)), join(profile, "pillion-extension"));
    const others = plan.otherExtensions.map((path, index) =>
      unpack(readExtension(path).files, join(profile, `added-extension-${index}`)),
    );
    const branded = /^Google Chrome \d/.test(plan.version) || /Google.Chrome.Application/.test(plan.path);
    return {
      args: [
        `--user-data-dir=${profile}`,
        `--load-extension=${[...others, own].join(",")}`,
        ...(plan.alone ? [`--disable-extensions-except=${own}`] : []),
        ...quietStart,
        ...(headless ? ["--headless=new", "--window-size=1280,900"] : []),
        // It refuses to start as root otherwise.
        ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
        url,
      ],
      strayFolders: () => socketFolders(profile),
      ...(branded && { byHand: { why: "ignores --load-extension", folder: own } }),
    };
  },
};
