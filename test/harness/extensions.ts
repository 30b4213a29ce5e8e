import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "./scratch.ts";

export function writeExtension(manifest, files) {
  const folder = scratch();
  for (const [name, content] of Object.entries({
    ...files,
    "manifest.json": { name: "Other", version: "1", ...manifest },
  })) {
    writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content));
  }
  return folder;
}

/** A Chromium blocker with the same rules that uBlock Origin applies to the test pages. */
export const blocker = () =>
  writeExtension(
    {
      manifest_version: 3,
      permissions: ["declarativeNetRequest"],
      host_permissions: ["<all_urls>"],
      declarative_net_request: { rule_resources: [{ id: "rules", enabled: true, path: "rules.json" }] },
      web_accessible_resources: [{ resources: ["stand-in.js"], matches: ["<all_urls>"] }],
      content_scripts: [{ matches: ["<all_urls>"], css: ["hide.css"] }],
    },
    {
      "stand-in.js": "",
      "hide.css": ".ad-banner-container { display: none !important }",
      "rules.json": [
        { id: 1, condition: { urlFilter: "/__utm." }, action: { type: "block" } },
        {
          id: 2,
          condition: { urlFilter: "/analytics/analytics.js" },
          action: { type: "redirect", redirect: { extensionPath: "/stand-in.js" } },
        },
      ],
    },
  );

/** pillion's extension, under a policy that lets no WebSocket open. */
export function withoutWebSockets(browser) {
  const folder = scratch();
  cpSync(`dist/extension/${browser}`, folder, { recursive: true });
  const manifest = JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8"));
  const policy = "script-src 'self'; object-src 'none'; connect-src 'self' http: https:";
  manifest.content_security_policy = manifest.manifest_version === 2 ? policy : { extension_pages: policy };
  writeFileSync(join(folder, "manifest.json"), JSON.stringify(manifest));
  return folder;
}
