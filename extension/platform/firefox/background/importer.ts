/** Firefox loads no module for a script that an extension added, as eval's is. So a script of the page's own does it. */
async function importAsPage(source: string, specifier: unknown, options: unknown): Promise<unknown> {
  const script: HTMLScriptElement & { load?(...values: unknown[]): unknown } = document.createElement("script");
  script.nonce = document.querySelector<HTMLScriptElement>("script[nonce]")?.nonce ?? "";
  script.text = source;
  document.documentElement.append(script);
  script.remove();
  if (!script.load) throw new TypeError("On Firefox, import() cannot be used in a page that forbids inline scripts.");
  return script.load(specifier, options);
}

export const importer: string = `(s,o)=>(${importAsPage})("document.currentScript.load=(s,o)=>import(s,o)",s,o)`;
