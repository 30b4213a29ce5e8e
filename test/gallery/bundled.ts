import { bundle, project, viteDevServer } from "../harness/bundlers.ts";
import { page } from "../harness/site.ts";
import { json } from "./parts.ts";

/** The files of a React app whose page is `/NAME.html`. The app's own code starts on line 2. */
const reactApp = (name, source) => ({
  [`${name}.html`]: page(`<div id=root></div><script type=module src=/src/${name}-main.jsx></script>`, "Shop"),
  [`src/${name}-main.jsx`]: `import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import App from "./${name}.jsx";
createRoot(document.getElementById("root")).render(<StrictMode><App /></StrictMode>);`,
  [`src/${name}.jsx`]: `import { useEffect, useState } from "react";\n${source}\n`,
});

const cart = `export default function Cart() {
  const [cart] = useState({});
  return <ul>{cart.items.map((item) => <li key={item}>{item}</li>)}</ul>;
}`;

const appsInDevelopment = {
  ...reactApp("cart", cart),
  ...reactApp(
    "counter",
    `export default function Counter() {
  const [count, setCount] = useState(0);
  return <button onClick={setCount(count + 1)}>{count}</button>;
}`,
  ),
  ...reactApp(
    "price",
    `import { formatPrice } from "./money.js";
export default () => <p>{formatPrice(3)}</p>;`,
  ),
  ...reactApp(
    "user",
    `export default function User() {
  const [user] = useState({ name: "A" });
  return <p>{user}</p>;
}`,
  ),
  ...reactApp(
    "router",
    `const routes = { "/shop": <h1>Shop</h1> };
export default () => routes[location.pathname] ?? null;`,
  ),
  ...reactApp(
    "list",
    `export default function List() {
  const [items, setItems] = useState();
  useEffect(() => {
    const stop = new AbortController();
    fetch("/items.json", stop).then((response) => response.json()).then(setItems, () => {});
    return () => stop.abort();
  }, []);
  return <p>{items?.join() ?? "Loading…"}</p>;
}`,
  ),
  "src/money.js": "export const formatCost = (cost) => cost.toFixed(2);",
  "public/items.json": '["Tea"]',
};

let sharedServer;
const inDevelopment = (name) => async () => {
  sharedServer ??= viteDevServer(project(appsInDevelopment));
  return `${await sharedServer}/${name}.html`;
};

/** Vite shows a build error in all of its pages, so each of these has a server of its own. */
const failingBuild = (name, source) => async () =>
  `${await viteDevServer(project(reactApp(name, source)))}/${name}.html`;

const built = (bundler, files, entry) => async () => ({
  "/": page(`<div id=root></div><script type=module src=/${bundler}/main.js></script>`, "Shop"),
  "/api/cart": json({ lines: [] }),
  ...(await bundle(bundler, project(files), { entry })),
});

const plainApp = {
  "src/main.js": `import { total } from "./total.js";
fetch("/api/cart").then((response) => response.json()).then((cart) => document.body.append(total(cart)));`,
  "src/total.js": `export function total(cart) {
  return cart.items.reduce((sum, item) => sum + item.price, 0);
}`,
};

/** As `brokenPages`, but a page on a dev server has `url` in place of `routes`. */
export const brokenApps = {
  "React: a list that is undefined": {
    cause: "exception",
    telltales: [/cart\.jsx:4\b/, /undefined/],
    url: inDevelopment("cart"),
  },
  "React: state that is set while rendering": {
    cause: "exception",
    telltales: [/Too many re-renders/],
    url: inDevelopment("counter"),
  },
  "React: an import of a name that is not exported": {
    cause: "exception",
    telltales: [/formatPrice/, /export/],
    url: inDevelopment("price"),
  },
  "React: an object as a child": {
    cause: "exception",
    telltales: [/Objects are not valid/, /<p>/],
    url: inDevelopment("user"),
  },
  "React: no route for the address": {
    cause: "blank_page",
    telltales: [/blank_page|RootWebArea[^\n]*\s*$/],
    url: inDevelopment("router"),
  },
  "Vite: a tag that is not closed": {
    cause: "exception",
    telltales: [/banner\.jsx/, /expected|unterminated/i],
    url: failingBuild("banner", "export default () => <div><b>Sale</div>;"),
  },
  "Vite: an import of a file that is not there": {
    cause: "exception",
    telltales: [/Failed to resolve import/, /Hedaer/],
    url: failingBuild("home", 'import Header from "./Hedaer.jsx";\nexport default () => <Header />;'),
  },
  "a minified Vite build that throws": {
    cause: "exception",
    telltales: [/cart\.jsx:4\b/, /undefined/],
    routes: built("vite", reactApp("cart", cart), "src/cart-main.jsx"),
  },
  "a minified webpack build that throws": {
    cause: "exception",
    telltales: [/total\.js:2\b/, /undefined/],
    routes: built("webpack", plainApp),
  },
  "a minified esbuild build that throws": {
    cause: "exception",
    telltales: [/total\.js:2\b/, /undefined/],
    routes: built("esbuild", plainApp),
  },
};

export const healthyApps = {
  "React: a fetch that strict mode cancels and repeats": { url: inDevelopment("list") },
};
