import type { OpenDocument } from "../../../background/documents/document-port.ts";
import type { Call } from "../../../background/lifetime/call.ts";
import type { Program } from "../../../page/run-program.ts";
import { firefox } from "./api.ts";

export async function evaluate(
  doc: OpenDocument,
  program: Program,
  world: "page" | "isolated",
  call: Call,
): Promise<string> {
  if (world === "page") return doc.ask("runInPage", program, call);
  // This only leaves the function behind. If it lands in the next document, no port there will ever ask for it.
  const key = crypto.randomUUID();
  const code = `void globalThis.pillionPrograms?.set("${key}",${program.source})`;
  const details = { code, frameId: doc.frameId, matchAboutBlank: true, runAt: "document_start" } as const;
  await call.within(firefox.tabs.executeScript(doc.tabId, details).catch(() => {}));
  return doc.ask("runIsolated", { ...program, source: key }, call);
}
