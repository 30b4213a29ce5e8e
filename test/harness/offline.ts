import { createHash, X509Certificate } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { shellWord } from "../../api/contract/terminal-text.ts";
import { findBrowser } from "../../api/launch/find-browser.ts";
import { kinds } from "../../api/launch/kinds.ts";
import { startBridge } from "./bridge.ts";
import { scratch } from "./scratch.ts";

// Half of Chromium's start goes on drawing its own toolbar's pages. The benchmark leaves the browser as users have it.
const lightStart = process.env.VITEST
  ? "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI"
  : "";

// A third of Firefox's work in a test goes on its own interface, and on a new process for each tab.
const lightPrefs = process.env.VITEST && {
  "browser.ml.enable": false,
  "browser.newtab.preload": false,
  "browser.pagethumbnails.capturing_disabled": true,
  "browser.sessionstore.max_tabs_undo": 0,
  "browser.translations.enable": false,
  "dom.ipc.processPrelaunch.enabled": false,
  "dom.ipc.processReuse.unusedGraceMs": 60_000,
  "places.history.enabled": false,
  "reader.parse-on-load.enabled": false,
};

/** Writes a program that starts the real browser with no name lookups, so that a test reaches only its own servers. */
export function offlineBrowser(name, { version = undefined, prefs = {}, display = "", trusted = undefined } = {}) {
  const real = shellWord(findBrowser(kinds[name]));
  const userPrefs = Object.entries({ "network.dns.disabled": true, ...lightPrefs, ...prefs }).map(
    ([pref, value]) => `user_pref(${JSON.stringify(pref)}, ${JSON.stringify(value)});`,
  );
  // One site's self-signed certificate, accepted as a user would accept it.
  const certificate = trusted && new X509Certificate(trusted.cert);
  const override = certificate
    ? `127.0.0.1:${trusted.port}:\tOID.2.16.840.1.101.3.4.2.1\t${certificate.fingerprint256}\t`
    : "";
  const keyHash =
    certificate &&
    createHash("sha256")
      .update(certificate.publicKey.export({ type: "spki", format: "der" }))
      .digest("base64");
  const keyFlag = keyHash ? `--ignore-certificate-errors-spki-list=${keyHash}` : "";
  const start = {
    firefox: `echo ${shellWord(userPrefs.join("\n"))} >> "$3/user.js"\necho ${shellWord(override)} > "$3/cert_override.txt"\nexec ${real} "$@"`,
    chromium: `exec ${real} --host-resolver-rules='MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost' ${keyFlag} ${display ? "" : lightStart} "$@"`,
  }[name];
  const path = join(scratch(), name);
  const answer = version ? `echo ${shellWord(version)}; exit` : `exec ${real} --version`;
  writeFileSync(
    path,
    `#!/bin/sh\nif [ "$1" = --version ]; then ${answer}; fi\nexport DISPLAY=${display} HOME=${shellWord(scratch())}\n${start}\n`,
    {
      mode: 0o755,
    },
  );
  return path;
}

/** A bridge with a browser of its own, and no remote control of any kind. */
export function launchedOn(name, args = [], { browser = {}, ...options } = {}) {
  const path = offlineBrowser(name, browser);
  return startBridge({ args: ["--launch", name, "--headless", "--browser-path", path, ...args], ...options });
}

/** Writes a program that calls itself Firefox, and then runs `script`. */
export function falseFirefox(script) {
  const path = join(scratch(), "firefox");
  writeFileSync(path, `#!/bin/sh\n[ "$1" = --version ] && echo "Mozilla Firefox 140.0esr" && exit\n${script}\n`, {
    mode: 0o755,
  });
  return path;
}
