import { selfSigned } from "../harness/certificate.ts";
import { deadUrl, page, startSite } from "../harness/site.ts";
import { fallback, hashOf, json, loading, never, redirect, shop } from "./parts.ts";

const withPolicy = (body) => ({
  headers: { "content-security-policy": "default-src 'self' 'unsafe-inline' data:" },
  body,
});
const post = (body) =>
  `{ method: "POST", headers: { "content-type": "application/json" }, body: '${JSON.stringify(body)}' }`;
const signingIn = (cookie) => () => ({
  "/": loading("/api/orders", "{}", 'await fetch("/api/login", { method: "POST" });'),
  "/api/login": json({}, 200, { "set-cookie": cookie }),
  "/api/orders": ({ headers }) => (headers.cookie?.includes("shop_session") ? json({ items: [1] }) : json({}, 401)),
});
const expiredToken = [{ alg: "HS256" }, { sub: "visitor", exp: 1_700_000_000 }, "a made-up signature"]
  .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
  .join(".");

/**
 * `cause` is what should lead pillion's diagnosis. An answer from any tool names the fault if it matches all of
 * `telltales`: the thing at fault, and the reason in any tool's or browser's words. `routes` serves the page at "/".
 * A page that never loads has `first` as its first load. `request` is the path of the request that shows most.
 */
export const brokenPages = {
  "a frame that its server does not let be embedded": {
    cause: "blocked_by_browser",
    telltales: [/\/report/, /X-Frame-Options/i],
    routes: () => ({
      "/": shop("<iframe src=/report></iframe>"),
      "/report": { headers: { "x-frame-options": "DENY" }, body: shop("") },
    }),
  },
  "a frame whose policy allows no ancestors": {
    cause: "csp",
    telltales: [/frame.ancestor/i],
    routes: () => ({
      "/": shop("<iframe src=/report></iframe>"),
      "/report": { headers: { "content-security-policy": "frame-ancestors 'none'" }, body: shop("") },
    }),
  },
  "an app in a frame that draws nothing": {
    cause: "blank_page",
    telltales: [/\/report/, /is empty/],
    routes: () => ({
      "/": shop("<iframe src=/report style='width: 90vw; height: 80vh'></iframe>"),
      "/report": fallback,
    }),
  },
  "a chunk with a wrong hash that its loader removes": {
    cause: "integrity",
    telltales: [/chunk\.js/, /integrity/],
    routes: () => ({
      "/": shop(`<script src=/chunk.js integrity=${hashOf("old")} onerror="this.remove()"></script>`),
      "/chunk.js": "var chunk",
    }),
  },
  "an embedded image that the policy forbids": {
    cause: "csp",
    telltales: [/data:/, /Content Security Policy/i],
    routes: () => ({
      "/": {
        headers: { "content-security-policy": "img-src 'self'" },
        body: "<!doctype html><h1>Shop</h1><img src='data:image/gif;base64,R0lGODlh'>",
      },
    }),
  },
  "a server's warning before its JSON": {
    cause: "wrong_type",
    telltales: [/api\/items/, /Undefined variable/],
    routes: () => ({ "/": loading("/api/items"), "/api/items": '<b>Warning</b>: Undefined variable $id {"items":[]}' }),
  },
  "an empty answer where JSON is due": {
    cause: "wrong_type",
    telltales: [/api\/items/, /empty/],
    routes: () => ({ "/": loading("/api/items"), "/api/items": json(undefined) }),
  },
  "a script that an ad blocker stops": {
    cause: "blocked_by_extension",
    telltales: [/__utm\.js/, /blocked_by_(extension|client)/i],
    routes: () => ({
      "/": shop("<script src=/chat/__utm.js></script><script>Chat.open()</script>"),
      "/chat/__utm.js": "var Chat = { open() {} }",
    }),
  },
  "an offer that an ad blocker hides": {
    cause: "hidden_by_extension",
    telltales: [/ad-banner-container|Free delivery/, /extension|injected/],
    // uBlock Origin hides nothing on 127.0.0.1.
    host: "other",
    routes: () => ({ "/": shop("<div class=ad-banner-container>Free delivery today</div>") }),
  },
  "a script that the policy forbids": {
    cause: "csp",
    telltales: [/maps\.js/, /Content Security Policy/i],
    routes: ({ other }) => ({ "/": withPolicy(shop(`<script src=${other}/maps.js></script>`)), "/maps.js": "" }),
  },
  "a fetch that the policy forbids": {
    cause: "csp",
    telltales: [/api\/items/, /Content Security Policy/i],
    routes: ({ other }) => ({ "/": withPolicy(loading(`${other}/api/items`)) }),
  },
  "an API with no CORS header": {
    cause: "cors",
    telltales: [/api\/items/, /cors/i],
    routes: ({ other }) => ({ "/": loading(`${other}/api/items`), "/api/items": json({ items: [1] }) }),
  },
  "an API that refuses the preflight": {
    cause: "cors",
    telltales: [/api\/items/, /cors/i],
    routes: ({ other }) => ({
      "/": loading(`${other}/api/items`, post({})),
      "/api/items": ({ method }) =>
        method === "OPTIONS" ? { status: 405 } : json({}, 200, { "access-control-allow-origin": "*" }),
    }),
  },
  "a mistyped host": {
    cause: "dns",
    telltales: [/api\.shpo\.test/, /NAME_NOT_RESOLVED|UNKNOWN_HOST/],
    routes: () => ({ "/": loading("http://api.shpo.test/items") }),
  },
  "an API that is down": {
    cause: "connection",
    telltales: [/api\/items/, /CONNECTION_REFUSED/],
    routes: async () => ({ "/": loading(`${await deadUrl()}/api/items`) }),
  },
  "a socket server that is down": {
    cause: "connection",
    telltales: [/\/prices/, /CONNECTION_REFUSED|failed/],
    routes: async () => ({
      "/": shop(`<script>new WebSocket("${(await deadUrl()).replace("http", "ws")}/prices")</script>`),
    }),
  },
  "a self-signed certificate": {
    cause: "tls",
    telltales: [/api\/items/, /cert/i],
    routes: async () => ({ "/": loading(`${(await startSite({}, selfSigned())).url}/api/items`) }),
  },
  "a library that is missing": {
    cause: "http_error",
    telltales: [/jquery\.min\.js/, /404/],
    routes: () => ({ "/": shop("<script src=/vendor/jquery.min.js></script><script>$(() => {})</script>") }),
  },
  "a chunk that a deploy removed": {
    cause: "http_error",
    telltales: [/cart-3f9a\.js/, /404/],
    routes: () => ({ "/": shop('<script type=module>await import("/assets/cart-3f9a.js")</script>') }),
  },
  "an API that answers 500": {
    cause: "http_error",
    telltales: [/api\/items/, /no such table/],
    request: "/api/items",
    routes: () => ({ "/": loading("/api/items"), "/api/items": json({ error: "no such table: items" }, 500) }),
  },
  "a module answered with index.html": {
    cause: "wrong_type",
    telltales: [/index-77c1\.js/, /text\/html/],
    request: "/assets/index-77c1.js",
    routes: () => ({
      "/": page("<div id=app></div><script type=module src=/assets/index-77c1.js></script>"),
      "/assets/index-77c1.js": fallback,
    }),
  },
  "a script answered with index.html": {
    cause: "wrong_type",
    telltales: [/bundle\.js/, /text\/html/],
    request: "/bundle.js",
    routes: () => ({ "/": page("<div id=app></div><script src=/bundle.js></script>"), "/bundle.js": fallback }),
  },
  "a stylesheet answered with index.html": {
    cause: "wrong_type",
    telltales: [/site\.css/, /text\/html/],
    request: "/site.css",
    routes: () => ({ "/": shop("<link rel=stylesheet href=/site.css>"), "/site.css": fallback }),
  },
  "an empty stylesheet": {
    cause: "wrong_type",
    telltales: [/site\.css/, /empty/],
    routes: () => ({ "/": shop("<link rel=stylesheet href=/site.css>"), "/site.css": "" }),
  },
  "an empty script that the page calls": {
    cause: "wrong_type",
    telltales: [/cart\.js/, /empty/],
    routes: () => ({ "/": shop("<script src=/cart.js></script><script>drawCart()</script>"), "/cart.js": "" }),
  },
  "a module served as plain text": {
    cause: "wrong_type",
    telltales: [/cart\.mjs/, /text\/plain/],
    request: "/cart.mjs",
    routes: () => ({
      "/": shop('<script type=module>import "/cart.mjs"</script>'),
      "/cart.mjs": { headers: { "content-type": "text/plain" }, body: "export {}" },
    }),
  },
  "an API call answered with index.html": {
    cause: "wrong_type",
    telltales: [/api\/items/, /html/i],
    request: "/api/items",
    routes: () => ({ "/": loading("/api/items"), "/api/items": fallback }),
  },
  "a script with an old integrity hash": {
    cause: "integrity",
    telltales: [/charts\.js/, /integrity/],
    routes: () => ({
      "/": shop(`<script src=/charts.js integrity=${hashOf("old")}></script><script>Charts.draw()</script>`),
      "/charts.js": "var Charts = { draw() {} }",
    }),
  },
  "a stylesheet with an old integrity hash": {
    cause: "integrity",
    telltales: [/theme\.css/, /integrity/],
    routes: () => ({
      "/": shop(`<link rel=stylesheet href=/theme.css integrity=${hashOf("old")}>`),
      "/theme.css": "h1 { color: teal }",
    }),
  },
  "an API that never answers": {
    cause: "hung",
    telltales: [/api\/items/, /hung|pending/],
    routes: () => ({ "/": loading("/api/items"), "/api/items": never }),
  },
  "a blocking script that never comes": {
    cause: "hung",
    telltales: [/consent\.js/, /hung|pending/],
    first: shop(""),
    routes: () => ({ "/": page("<script src=/consent.js></script><h1>Shop</h1>"), "/consent.js": never }),
  },
  "a GraphQL error": {
    cause: "api_error",
    telltales: [/graphql/, /Cannot query field/],
    request: "/graphql",
    routes: () => ({
      "/": loading("/graphql", post({ query: "query Items { items { cost } }" })),
      "/graphql": json({ errors: [{ message: "Cannot query field cost on type Item." }] }),
    }),
  },
  "a JSON-RPC error": {
    cause: "api_error",
    telltales: [/\/rpc/, /Method not found/],
    request: "/rpc",
    routes: () => ({
      "/": loading("/rpc", post({ jsonrpc: "2.0", id: 1, method: "items" })),
      "/rpc": json({ jsonrpc: "2.0", id: 1, error: { code: -32601, message: "Method not found" } }),
    }),
  },
  "a 200 that says it failed": {
    cause: "api_error",
    telltales: [/api\/items/, /Quota exceeded/],
    request: "/api/items",
    routes: () => ({ "/": loading("/api/items"), "/api/items": json({ success: false, message: "Quota exceeded" }) }),
  },
  "a SameSite=None cookie without Secure": {
    cause: "cookie_rejected",
    telltales: [/shop_session/, /SameSite/],
    request: "/api/login",
    routes: signingIn("shop_session=k3J9x7Qw2mZp; Path=/; SameSite=None"),
  },
  "a cookie for another domain": {
    cause: "cookie_rejected",
    telltales: [/shop_session/, /Domain/],
    request: "/api/login",
    routes: signingIn("shop_session=k3J9x7Qw2mZp; Path=/; Domain=shop.test"),
  },
  "a token that has expired": {
    cause: "auth_required",
    telltales: [/api\/orders/, /401/],
    routes: () => ({
      "/": loading("/api/orders", `{ headers: { authorization: "Bearer ${expiredToken}" } }`),
      "/api/orders": json({}, 401),
    }),
  },
  "an API call sent to the sign-in page": {
    cause: "auth_required",
    telltales: [/api\/orders/, /\/login/],
    routes: () => ({
      "/": loading("/api/orders"),
      "/api/orders": redirect("/login"),
      "/login": page("<h1>Sign in</h1>"),
    }),
  },
  "an API that redirects in a circle": {
    cause: "redirect_loop",
    telltales: [/api\/items/, /redirect_loop|TOO_MANY_REDIRECTS/],
    routes: () => ({
      "/": loading("/api/items"),
      "/api/items": redirect("/api/items/"),
      "/api/items/": redirect("/api/items"),
    }),
  },
  "a page that redirects in a circle": {
    cause: "redirect_loop",
    telltales: [/redirect_loop|TOO_MANY_REDIRECTS/],
    first: shop(""),
    routes: () => ({ "/": redirect("/welcome"), "/welcome": redirect("/") }),
  },
  "an old service worker that serves the old app": {
    cause: "stale_service_worker",
    telltales: [/worker/i, /wait/i],
    // It installs one worker and then a second, which waits.
    first: shop(`<script type=module>
      const workers = navigator.serviceWorker;
      const event = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve));
      await Promise.all([event(workers, "controllerchange"), workers.register("/sw.js")]);
      const registration = await workers.ready;
      await fetch("/deploy");
      await registration.update();
      if (!registration.waiting) await event(registration.installing, "statechange");
      await fetch("/ready");
    </script>`),
    readyAt: "/ready",
    routes: (site) => ({
      "/": shop("<p id=out></p><script src=/prices.js></script>"),
      "/prices.js": () => `out.textContent = "Prices of release ${site.hits("/deploy").length}"`,
      "/deploy": "",
      "/ready": "",
      "/sw.js": () => `// Release ${site.hits("/deploy").length}
        const cache = caches.open("release-${site.hits("/deploy").length}");
        oninstall = (event) => event.waitUntil(cache.then((files) => files.add("/prices.js")));
        onactivate = (event) => event.waitUntil(clients.claim());
        onfetch = (event) => {
          if (event.request.url.endsWith("/prices.js")) event.respondWith(cache.then((files) => files.match(event.request)));
        };`,
    }),
  },
  "an app that looks for the wrong element": {
    cause: "blank_page",
    telltales: [/blank_page|RootWebArea[^\n]*\s*$/],
    routes: () => ({ "/": page("<div id=root></div><script>document.querySelector('#app')?.append('Shop')</script>") }),
  },
  "a page that never fades in": {
    cause: "blank_page",
    telltales: [/opacity/],
    routes: () => ({ "/": shop("<style>body { opacity: 0 } body.ready { opacity: 1 }</style>") }),
  },
  "an import of a package by its bare name": {
    cause: "exception",
    telltales: [/lodash-es/, /specifier/],
    routes: () => ({ "/": shop('<script type=module>import "lodash-es"</script>') }),
  },
  "a promise rejected with a plain object": {
    cause: "exception",
    telltales: [/CART_LOCKED/],
    routes: () => ({ "/": shop('<script>Promise.reject({ code: "CART_LOCKED" })</script>') }),
  },
};
