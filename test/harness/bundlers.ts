import { mkdirSync, readdirSync, readFileSync, realpathSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { atEnd, scratch } from "./scratch.ts";

// By path, because the benchmark bundles this file, and bundlers cannot be bundled.
const fromTests = createRequire(resolve("test/package.json"));
const load = (name) => import(pathToFileURL(fromTests.resolve(name)).href);

/** Writes an app's files, `{ "src/main.js": "…" }`, to a folder in which it can import the tests' packages. */
export function project(files) {
  const root = realpathSync(scratch());
  symlinkSync(resolve("test/node_modules"), join(root, "node_modules"));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  return root;
}

async function viteConfig(root) {
  const { default: react } = await load("@vitejs/plugin-react");
  return {
    root,
    configFile: false,
    logLevel: "silent",
    cacheDir: join(scratch(), "node_modules/.vite"),
    plugins: [react()],
  };
}

const builders = {
  async esbuild(root, entry, out, maps) {
    const { build } = await import("esbuild");
    const sourcemap = { linked: true, inline: "inline", hidden: "external" }[maps];
    const options = { bundle: true, minify: true, jsx: "automatic", sourcemap };
    await build({ ...options, absWorkingDir: root, entryPoints: [entry], outfile: join(out, "main.js") });
  },
  async vite(root, entry, outDir, maps) {
    const { build } = await load("vite");
    const sourcemap = { linked: true, inline: "inline", hidden: "hidden" }[maps];
    const rolldownOptions = { input: join(root, entry), output: { entryFileNames: "main.js" } };
    await build({ ...(await viteConfig(root)), build: { outDir, sourcemap, rolldownOptions } });
  },
  webpack(root, entry, path, maps) {
    const devtool = { linked: "source-map", inline: "inline-source-map", hidden: "hidden-source-map" }[maps] ?? false;
    const config = { mode: "production", context: root, entry: `./${entry}`, output: { path }, devtool };
    return new Promise((done, fail) =>
      fromTests("webpack")(config, (error, stats) =>
        error || stats.hasErrors() ? fail(error ?? new Error(stats.toString())) : done(undefined),
      ),
    );
  },
};

/**
 * Makes a minified production build, and gives its files as routes for `startSite`. The script is `/NAME/main.js`.
 * `maps` is "linked", "inline", "hidden" or "none". webpack has no loaders, so it takes plain JavaScript.
 */
export async function bundle(bundler, root, { entry = "src/main.js", maps = "linked", name = bundler } = {}) {
  const folder = join(root, name);
  await builders[bundler](root, entry, folder, maps);
  const files = readdirSync(folder, { recursive: true }).filter((file) => statSync(join(folder, file)).isFile());
  return Object.fromEntries(files.map((file) => [`/${name}/${file}`, readFileSync(join(folder, file), "utf8")]));
}

/** Starts Vite's dev server on a project that has an index.html, and gives its URL. */
export async function viteDevServer(root) {
  const { createServer } = await load("vite");
  const server = await createServer({
    ...(await viteConfig(root)),
    server: { host: "127.0.0.1", port: 0, watch: null },
    // Bundled before it listens. Left to discover them, it holds the first page's requests for as long as that takes.
    optimizeDeps: { noDiscovery: true, include: ["react", "react-dom/client", "react/jsx-dev-runtime"] },
  });
  atEnd(() => server.close());
  await server.listen();
  return `http://127.0.0.1:${server.httpServer.address().port}`;
}
