import { rmSync } from "node:fs";
import { resolve } from "node:path";
import { atMost } from "../contract/at-most.ts";
import { messageOf, PillionError } from "../contract/errors.ts";
import type { LaunchConfig } from "../contract/launch-config.ts";
import { limits } from "../contract/limits.ts";
import type { BrowserName } from "./browser-kind.ts";
import { findBrowser, isProgram, versionOf } from "./find-browser.ts";
import { browserNames, extensionFolder, kinds } from "./kinds.ts";
import { makeProfile } from "./profile.ts";
import { type BrowserProcess, startBrowser } from "./start-browser.ts";

export interface FoundBrowser {
  name: BrowserName;
  path: string;
  version: string;
}

export interface LaunchOptions {
  config: LaunchConfig;
  headless: boolean;
  profile: string | undefined;
  otherExtensions: string[];
  /** Keeps out the extensions that the system gives to every profile. */
  alone?: boolean;
  /** Resolves when the browser has paired. */
  connected: Promise<unknown>;
  announce(line: string): void;
}

export interface Launched {
  /** Resolves once the browser has connected, or with the reason that it has not. */
  outcome: Promise<PillionError | undefined>;
  exited: Promise<string>;
  stop(): Promise<void>;
}

export async function chooseBrowser(wanted: BrowserName | undefined, given: string | undefined): Promise<FoundBrowser> {
  if (given !== undefined) {
    const path = resolve(given);
    if (!isProgram(path)) throw new PillionError("no_browser", `${path} is not a program.`, "Check --browser-path.");
    const version = await versionOf(path);
    return { name: wanted ?? (/chrom|edge|brave/i.test(version || path) ? "chromium" : "firefox"), path, version };
  }
  const names = wanted ? [wanted] : browserNames;
  for (const name of names) {
    const path = findBrowser(kinds[name]);
    if (path) return { name, path, version: await versionOf(path) };
  }
  throw new PillionError(
    "no_browser",
    `There is no ${names.map((name) => kinds[name].title).join(" or ")} to launch.`,
    `Install ${names.map((name) => kinds[name].installHint).join(" or ")}, or give --browser-path.`,
  );
}

export async function launch({ name, path, version }: FoundBrowser, options: LaunchOptions): Promise<Launched> {
  const kind = kinds[name];
  const extension = extensionFolder(name);
  const profile = makeProfile(options.profile);
  let browser: BrowserProcess;
  let prepared: Awaited<ReturnType<typeof kind.prepare>>;
  try {
    prepared = await kind.prepare({ ...options, path, version, extension, profile: profile.path, url: "about:blank" });
    browser = startBrowser(path, prepared.args);
  } catch (error) {
    profile.discard();
    throw error;
  }

  const late =
    `did not connect within ${limits.launchMs / 1000} s: it has not loaded the extension. It may be too old, ` +
    `have a policy against add-ons, or be a snap or flatpak that cannot read ${profile.path} (try --profile)`;
  const failure = new Promise<string>((fail) => {
    if (prepared.byHand) fail(`${prepared.byHand.why}, so it cannot be paired without your help`);
    void browser.exited.then((how) => fail(`${how} before it connected`));
    prepared.afterStart?.(browser.child).catch((error) => fail(`would not load the extension: ${messageOf(error)}`));
  });
  const explain = (why: string): PillionError => {
    const noDisplay =
      process.platform === "linux" && !options.headless && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY;
    return new PillionError(
      "no_browser",
      `${version || kind.title} ${why}.${browser.output() && ` It printed:\n${browser.output()}`}`,
      `${noDisplay ? "There is no display here, so add --headless.\n" : ""}To load the extension by hand:\n${kind.manualSteps(options.headless ? extension : (prepared.byHand?.folder ?? extension))}`,
    );
  };
  return {
    outcome: atMost(limits.launchMs, Promise.race([options.connected.then(() => null), failure])).then((why) =>
      why === null ? undefined : explain(why ?? late),
    ),
    exited: browser.exited,
    async stop() {
      const stray = prepared.strayFolders?.() ?? [];
      await browser.stop();
      for (const folder of stray) rmSync(folder, { recursive: true, force: true });
      profile.discard();
    },
  };
}
