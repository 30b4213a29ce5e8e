import type { BrowserOperation, Input, Output } from "../../contract/operations.ts";
import { pdfText } from "../files/pdf-text.ts";
import type { Browser } from "../link/browser.ts";

/** Runs an operation in a browser. Only a PDF's text needs the bridge too, which has the library that reads it. */
export async function runInBrowser(
  browser: Browser,
  name: BrowserOperation,
  input: object,
  caller: Parameters<Browser["call"]>[2],
): Promise<object> {
  const began = Date.now();
  const output = await browser.call(name, input as never, caller);
  if (name !== "get_text") return output;
  const { pdfBytes, ...answer } = output as Output<"get_text"> & { pdfBytes?: string };
  if (pdfBytes === undefined) return answer;
  const { offset, maxChars, timeoutMs } = input as Input<"get_text">;
  const { text, note } = await pdfText(Buffer.from(pdfBytes, "base64"), began + timeoutMs);
  const page = await browser.call("page_of_text", { text, mimeType: "", offset, maxChars, timeoutMs }, caller);
  return { ...answer, ...page, note };
}
