import { readFile } from "node:fs/promises";
import { type Context, Hono } from "hono";
import { PillionError } from "../../contract/errors.ts";
import { builtPath } from "../../home/installed.ts";
import { startScript } from "./start-script.ts";

const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>pillion API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/docs/swagger-ui.css">
<div id="docs"></div>
<script src="/docs/swagger-ui-bundle.js"></script>
<script src="/docs/start.js"></script>
</html>`;

const policy =
  "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";
const script = { "content-type": "text/javascript; charset=utf-8" };
const asset = (name: string): Promise<string> => readFile(builtPath(`swagger-ui/${name}`), "utf8");

/** The document names the address that it was fetched from, so that its examples run through a tunnel too. */
async function documentFor(c: Context): Promise<object> {
  const { openApiDocument } = await import("./openapi.ts");
  const scheme = c.req.header("x-forwarded-proto") === "https" ? "https" : "http";
  const profile = c.req.query("profile");
  if (profile !== undefined && profile !== "tools")
    throw new PillionError("invalid_request", "There is no such profile.", "Use profile=tools, or none.");
  const whole = openApiDocument(`${scheme}://${c.req.header("host")}`);
  return profile ? (await import("./tools-profile.ts")).toolsProfile(whole) : whole;
}

export function docsRoutes(): Hono {
  return new Hono()
    .get("/openapi.json", async (c) => c.json(await documentFor(c)))
    .get("/openapi.yaml", async (c) => {
      const { toYaml } = await import("./openapi.ts");
      return c.body(toYaml(await documentFor(c)), 200, { "content-type": "application/yaml; charset=utf-8" });
    })
    .get("/docs", (c) => c.html(page, 200, { "content-security-policy": policy }))
    .get("/docs/", (c) => c.redirect("/docs"))
    .get("/docs/start.js", (c) => c.body(startScript, 200, script))
    .get("/docs/swagger-ui-bundle.js", async (c) => c.body(await asset("swagger-ui-bundle.js"), 200, script))
    .get("/docs/swagger-ui.css", async (c) =>
      c.body(await asset("swagger-ui.css"), 200, { "content-type": "text/css" }),
    );
}
