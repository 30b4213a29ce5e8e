import { build } from "esbuild";
import { drive } from "./driving.ts";

let apps = 0;

/**
 * Bundles `source`, which can import the packages of test/package.json and their styles, and opens it in a background
 * tab. `html` comes before the script.
 */
export async function openApp(bridge, site, source, html = "<div id=app></div>") {
  const name = `app${++apps}`;
  const { outputFiles } = await build({
    stdin: { contents: source, loader: "jsx", resolveDir: "test" },
    ...{ bundle: true, write: false, jsx: "automatic", outfile: `/${name}.js` },
    loader: { ".png": "dataurl", ".svg": "dataurl", ".ttf": "dataurl" },
  });
  for (const { path, text } of outputFiles) site.routes[path] = text;
  const styles = outputFiles.length > 1 ? `<link rel=stylesheet href=/${name}.css>` : "";
  return drive(bridge, site, `${styles}${html}<script src=/${name}.js></script>`);
}
