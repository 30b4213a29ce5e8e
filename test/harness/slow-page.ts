import { setTimeout as delay } from "node:timers/promises";
import { transformSync } from "esbuild";
import { page } from "./site.ts";

const source = `type Row = { price: number };

function sortPrices(ms: number): void {
  for (const end = Date.now() + ms; Date.now() < end; );
}

function start(): void {
  sortPrices(300);
}

addEventListener("load", start);
Object.assign(window, { sortPrices });
`;
const built = transformSync(source, { loader: "ts", minify: true, sourcemap: true, sourcefile: "src/shop.ts" });

const after = (ms, body) => async () => delay(ms, { body, headers: { "cache-control": "no-store" } });
const hero = `<svg xmlns="http://www.w3.org/2000/svg" width="600" height="300"><text y="99">${"Sale ".repeat(4_000)}</text></svg>`;

/** `/slow` has one fault of each kind, of a known size. Its long task is in `sortPrices`, on line 3 of src/shop.ts. */
export const slowPage = {
  "/slow": after(
    200,
    page(`<link rel=stylesheet href=/theme.css></head><body><div id=banner></div>
      <main style="height: 500px"><h1>Shop</h1><img alt=Hero src=/hero.svg width=600 height=300></main>
      <script src=/shop.js></script><script>
        fetch("/catalogue.txt").then((answer) => answer.text());
        fetch("/offer.json").then((answer) => answer.text()).then(() => (banner.style.height = "250px"));
      </script>`),
  ),
  "/theme.css": after(400, "body, h1 { margin: 0 }"),
  "/hero.svg": async () =>
    delay(700, { body: hero, headers: { "content-type": "image/svg+xml", "cache-control": "no-store" } }),
  "/offer.json": after(900, "{}"),
  "/catalogue.txt": "x".repeat(900_000),
  "/shop.js": `${built.code}//# sourceMappingURL=shop.js.map`,
  "/shop.js.map": built.map,
};
