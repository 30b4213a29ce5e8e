import type { Shot } from "../../../background/reading/platform.ts";
import { firefox } from "./api.ts";

export async function screenshot(tabId: number, { area: rect, scale, format }: Shot): Promise<string> {
  const dataUrl = await firefox.tabs.captureTab(tabId, { format, rect, scale });
  return dataUrl.slice(dataUrl.indexOf(",") + 1);
}
