import { WebSocketServer } from "ws";
import { atEnd } from "../harness/scratch.ts";
import { page } from "../harness/site.ts";
import { hashOf, json, loading, never, shop } from "./parts.ts";

/** No page here should get a finding. `doubt` is what `coverage` says of one that cannot be given a clean bill. */
export const healthyPages = {
  "a page with data, a cookie and a checked script": {
    routes: () => ({
      "/": `${loading("/graphql", '{ method: "POST" }')}<script src=/charts.js integrity=${hashOf("var café")} charset=utf-8></script>`,
      "/graphql": json({ data: { errors: [{ message: "A record" }] } }, 200, {
        "set-cookie": "theme=dark; SameSite=Lax",
      }),
      "/charts.js": "var café",
    }),
  },
  "an empty script that nothing misses": {
    doubt: "/custom.js",
    routes: () => ({ "/": shop("<script src=/custom.js></script>"), "/custom.js": "" }),
  },
  "a socket": {
    routes({ server, port }) {
      const sockets = new WebSocketServer({ server }).on("connection", (socket) => {
        atEnd(() => socket.terminate());
        socket.send("12.50");
      });
      atEnd(() => sockets.close());
      return { "/": shop(`<script>new WebSocket("ws://127.0.0.1:${port}/prices")</script>`) };
    },
  },
  "an event stream": {
    routes: () => ({
      "/": shop('<script>new EventSource("/feed")</script>'),
      "/feed": (_, response) =>
        void response.writeHead(200, { "content-type": "text/event-stream" }).write("data: 1\n\n"),
    }),
  },
  "a long poll": {
    doubt: "/messages/poll",
    routes: () => ({ "/": shop('<script>fetch("/messages/poll")</script>'), "/messages/poll": never }),
  },
  "a modal and nothing else": {
    routes: () => ({ "/": page("<dialog id=box><button>Accept</button></dialog><script>box.showModal()</script>") }),
  },
  "lazy content below the fold": {
    routes: () => ({
      "/": shop("<div style='height: 20000px'></div><img loading=lazy src=/far.png width=9 height=9><p>Loading more…"),
    }),
  },
  "a missing favicon": {
    routes: () => ({
      "/": "<!doctype html><link rel=icon href=/logo.svg><h1>Shop</h1>",
      "/favicon.ico": { status: 404 },
    }),
  },
  "a visitor who is not signed in": {
    routes: () => ({
      "/": shop('<a href=/login>Sign in</a><script>fetch("/api/me")</script>'),
      "/api/me": json({}, 401),
    }),
  },
  "a token that is renewed": {
    routes: () => ({
      "/": loading("/api/orders", '{ headers: { authorization: "new" } }', 'await fetch("/api/orders");'),
      "/api/orders": ({ headers }) => (headers.authorization ? json({ items: [1] }) : json({}, 401)),
    }),
  },
  "another site's cookie that the browser drops": {
    routes: ({ other }) => ({
      "/": shop(`<script src=${other}/reviews.js></script>`),
      "/reviews.js": { headers: { "set-cookie": "visitor=1; SameSite=Lax" }, body: "var reviews = [];" },
    }),
  },
  "an app that draws in an animation frame": {
    routes: () => ({
      "/": page(
        "<body><script>requestAnimationFrame(() => requestAnimationFrame(() => document.body.append('Shop')))</script>",
      ),
    }),
  },
  "an app that draws after a timer": {
    routes: () => ({ "/": page("<body><script>setTimeout(() => document.body.append('Shop'), 1500)</script>") }),
  },
  "empty frames that are small or not shown": {
    routes: () => ({
      "/": shop(
        "<iframe src=/empty></iframe><iframe src=/empty style=visibility:hidden width=2000 height=2000></iframe>",
      ),
      "/empty": page(""),
    }),
  },
  "a canvas and no text": { routes: () => ({ "/": page("<canvas></canvas>") }) },
  "an app in a closed shadow root": {
    routes: () => ({
      "/": page("<div id=app></div><script>app.attachShadow({ mode: 'closed' }).append('Shop')</script>"),
    }),
  },
};
