import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { asFilterLines, type DeclarativeRule } from "./declarative-rules.ts";

/** A list that has been found, and not yet read. */
export interface ListFile {
  name: string;
  bytes: number;
  read(): string;
}

interface Package {
  sizeOf(file: string): number | undefined;
  text(file: string): string;
}

const decode = (bytes: Uint8Array | undefined): string => new TextDecoder().decode(bytes);

export const readText = (path: string): string => decode(readFileSync(path));

function open(path: string): Package {
  if (statSync(path).isDirectory()) {
    // A package names its own files, and none outside it.
    const inside = (file: string): string => join(path, join("/", file));
    return {
      sizeOf: (file) => (existsSync(inside(file)) ? statSync(inside(file)).size : undefined),
      text: (file) => readText(inside(file)),
    };
  }
  const archive = readFileSync(path);
  const sizes = new Map<string, number>();
  unzipSync(archive, { filter: ({ name, originalSize }) => !sizes.set(name, originalSize) });
  const entry = (file: string): string => file.replace(/^\.?\//, "");
  return {
    sizeOf: (file) => sizes.get(entry(file)),
    text: (file) => decode(unzipSync(archive, { filter: ({ name }) => name === entry(file) })[entry(file)]),
  };
}

interface Manifest {
  name: string;
  default_locale?: string;
  declarative_net_request?: { rule_resources?: { id: string; enabled: boolean; path: string }[] };
}

function nameOf({ name, default_locale }: Manifest, files: Package): string {
  const key = /^__MSG_(.+)__$/.exec(name)?.[1];
  return (key && JSON.parse(files.text(`_locales/${default_locale}/messages.json`))[key]?.message) || name;
}

/** uBlock Origin's catalogue of its lists. */
const catalogue = "assets/assets.json";
type Asset = { content: string; title?: string; off?: boolean; contentURL: string | string[] };

/** The lists that an extension ships switched on. One that is no blocker has none. */
export function listsInPackage(path: string): ListFile[] {
  const files = open(path);
  if (files.sizeOf("manifest.json") === undefined) return [];
  const manifestText = files.text("manifest.json");
  const hasCatalogue = files.sizeOf(catalogue) !== undefined;
  if (!hasCatalogue && !manifestText.includes("rule_resources")) return [];
  const manifest: Manifest = JSON.parse(manifestText);
  const list = (title: string, file: string, read: () => string): ListFile => ({
    name: `${title} (${nameOf(manifest, files)})`,
    bytes: files.sizeOf(file) ?? 0,
    read,
  });
  const assets = Object.entries<Asset>(hasCatalogue ? JSON.parse(files.text(catalogue)) : {});
  return [
    ...assets.flatMap(([id, { content, title = id, off, contentURL }]) => {
      const file = content === "filters" && !off && [contentURL].flat().find((each) => files.sizeOf(each));
      return file ? list(title, file, () => files.text(file)) : [];
    }),
    ...(manifest.declarative_net_request?.rule_resources ?? [])
      .filter(({ enabled }) => enabled)
      .map(({ id, path: file }) =>
        list(id, file, () => (JSON.parse(files.text(file)) as DeclarativeRule[]).flatMap(asFilterLines).join("\n")),
      ),
  ];
}
