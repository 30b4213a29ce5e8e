import { messageOf, PillionError } from "../../contract/errors.ts";

/** A PDF's text, with a line before each page, and a note of the pages that have none. */
export async function pdfText(bytes: Uint8Array, deadline: number): Promise<{ text: string; note?: string }> {
  const { getDocumentProxy } = await import("unpdf");
  // The library refuses a Buffer, and prints its warnings on standard output.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch((error) => {
    throw error?.name === "PasswordException"
      ? new PillionError("unsupported", "The PDF is locked with a password.", "Ask the user to open it.")
      : new PillionError("unsupported", `That is no readable PDF: ${messageOf(error)}`, "Take a screenshot of it.");
  });
  const [pages, blank]: [string[], number[]] = [[], []];
  try {
    for (let number = 1; number <= pdf.numPages; number++) {
      if (Date.now() > deadline)
        throw new PillionError("timeout", `Time ran out at page ${number} of ${pdf.numPages}.`, "Raise `timeoutMs`.");
      const { items } = await (await pdf.getPage(number)).getTextContent();
      const text = items.map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : "")).join("");
      if (text.trim()) pages.push(`--- page ${number}\n${text.trim()}`);
      else blank.push(number);
      // Lets the bridge answer other calls between pages.
      await new Promise((resolve) => setTimeout(resolve));
    }
  } finally {
    await pdf.loadingTask.destroy();
  }
  const which =
    pages.length === 0 ? "This PDF has" : `${blank.length} of its ${pages.length + blank.length} pages have`;
  const note = `${which} no text, as with a scan. A screenshot shows what is there.`;
  return { text: pages.join("\n\n"), ...(blank.length > 0 && { note }) };
}
