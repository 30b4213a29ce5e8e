import type { Recorders } from "../captures/recorders.ts";
import type { Tabs } from "../tabs/tabs.ts";
import type { Handlers } from "./handler.ts";

export const captureHandlers = ({
  tabs,
  recorders,
}: {
  tabs: Tabs;
  recorders: Recorders;
}): Handlers<"record" | "flush" | "stop_recording"> => ({
  async record(order, call) {
    const tab = await tabs.page(call.tabId, call);
    await recorders.start(order, tab, call);
    return { tab: tabs.idOf(tab.id), url: tab.url };
  },

  async flush({ capture }) {
    await recorders.find(capture)?.flush();
    return {};
  },

  async stop_recording({ capture }) {
    await recorders.find(capture)?.stop("requested");
    return {};
  },
});
