import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { builtPath } from "../../home/installed.ts";

export const dataOpening = '<script type="application/json" id="pillion-report">';

/** JSON with no `<`, so that nothing in it can end its element or open a comment. */
export const inertJson = (value: unknown): string => JSON.stringify(value).replaceAll("<", "\\u003c");

const hashOf = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** The page that goes before and after a report's data. Its policy allows its own script and styles, and no request. */
export async function reportPage(): Promise<[before: string, after: string]> {
  const built = (name: string): Promise<string> => readFile(builtPath(`viewer/${name}`), "utf8");
  const [script, style] = await Promise.all([built("report.js"), built("report.css")]);
  const policy = `default-src 'none'; script-src ${hashOf(script)}; style-src ${hashOf(style)}; img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'`;
  return [
    `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Bug report</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<noscript>This bug report needs JavaScript. Save the file, and open it in a browser.</noscript>
${dataOpening}`,
    `</script>\n<script>${script}</script>\n</body>\n</html>\n`,
  ];
}
