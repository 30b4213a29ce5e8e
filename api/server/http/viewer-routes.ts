import { readFile } from "node:fs/promises";
import { Hono } from "hono";
import { builtPath } from "../../home/installed.ts";
import type { Bridge } from "../bridge.ts";

const policy = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "connect-src 'self'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join("; ");

const headers = {
  "content-security-policy": policy,
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
  "cache-control": "no-cache",
};

const files = [
  ["/", "index.html", "text/html; charset=utf-8"],
  ["/viewer/app.js", "app.js", "text/javascript; charset=utf-8"],
  ["/viewer/app.css", "app.css", "text/css; charset=utf-8"],
  ["/favicon.ico", "icon.png", "image/png"],
] as const;

/** The viewer's own files, which need no token, and the exchange of a sign-in code for one. */
export function viewerRoutes({ callers, activity }: Bridge): Hono {
  const app = new Hono();
  for (const [path, name, type] of files)
    app.get(path, async () => {
      return new Response(await readFile(builtPath(`viewer/${name}`)), {
        headers: { ...headers, "content-type": type },
      });
    });
  return app.post("/viewer/sign-in", (c) => {
    const deed = { operation: "sign_in_to_viewer" };
    try {
      const token = callers.viewer.redeem(c.req.header("pillion-code") ?? "");
      activity.add({ ...deed, agent: "The viewer", token: "session", outcome: "ok" });
      return c.json({ token }, 200, { "cache-control": "no-store" });
    } catch (error) {
      activity.add({ ...deed, agent: "Someone with no valid token", token: "", outcome: "unauthorized" });
      throw error;
    }
  });
}
