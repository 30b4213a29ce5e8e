import { fakeBrowser } from "./fake-browser.ts";

/** A stand-in browser whose one tab is shared on the origin of `url`, and gets a 500 whenever it reloads. */
export async function brokenTab(bridge, url) {
  let capture;
  const browser = await fakeBrowser(bridge, {
    clean_order: ({ tab }) => ({
      ...{ tab, url, realUrl: url, hiddenParts: [], blocked: [], isFirefox: true },
      origins: [new URL(url).origin],
    }),
    record(order) {
      ({ capture } = order);
      return { tab: order.tab, url };
    },
    reload() {
      const about = { request: "r1", url };
      browser.feed(
        capture,
        { type: "request", ...about, method: "GET", resourceType: "document" },
        { type: "response", ...about, status: 500 },
        { type: "response_body_unavailable", ...about, reason: "it is empty" },
      );
      return {};
    },
    await_quiet: () => ({}),
    get_elements: () => ({ elements: [], total: 0 }),
  });
  return browser;
}
