import { PillionError } from "../../../api/contract/errors.ts";
import { limits } from "../../../api/contract/limits.ts";
import { byteString } from "../../rules/bytes.ts";
import type { Call } from "../lifetime/call.ts";
import type { Tab } from "../tabs/tabs.ts";

/** Firefox keeps extensions out of its PDF viewer, so only the tab's icon or title tells of it. */
export const looksLikePdf = ({ favIconUrl = "", title = "" }: Tab): boolean =>
  /^chrome:.*pdf/.test(favIconUrl) || /\.pdf$/i.test(title);

const notFetched = (why: string): PillionError =>
  new PillionError(
    "unsupported",
    `The tab shows a PDF, which no extension can read from the browser's viewer, and ${why}.`,
    "Take a screenshot of it.",
  );

/** Fetches the tab's own address again, with its own cookies and no redirect, and gives the bytes in base64. */
export async function fetchPdf(tab: Tab, isPatched: boolean, call: Call): Promise<string> {
  if (!tab.url.startsWith("http")) throw notFetched("it has no address to fetch");
  // This request would pass the tab's patches by, and would carry the cookies of the wrong container.
  if (isPatched) throw notFetched("it is not fetched again while the tab has a patch");
  if (/container/.test(Reflect.get(tab, "cookieStoreId") ?? "")) throw notFetched("the tab is in a container");
  const options = { credentials: "include", cache: "force-cache", redirect: "error", signal: call.signal } as const;
  const response = await fetch(tab.url, options).catch(() => undefined);
  if (!response?.ok) throw notFetched(`fetching it again ${response ? `gave ${response.status}` : "failed"}`);
  let bytes = "";
  const reader = response.body?.getReader();
  for (let part = await reader?.read(); part?.value; part = await reader?.read()) {
    bytes += byteString(part.value);
    if (bytes.length > limits.fileTextBytes)
      throw new PillionError("too_large", `The PDF is over ${limits.fileTextBytes / 1e6} MB.`, "Take a screenshot.");
  }
  return btoa(bytes);
}
