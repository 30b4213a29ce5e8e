import type { DocumentParts } from "../documents/documents.ts";
import { readFrames } from "../documents/each-frame.ts";
import type { Handlers } from "./handler.ts";

export const hiddenElementHandlers = (parts: DocumentParts): Handlers<"hidden_elements"> => ({
  async hidden_elements({ selectors }, call) {
    const { top, others, omissions } = await readFrames(true, call, parts, (address) =>
      parts.documents.ask(address, "hiddenByExtension", { selectors }, call),
    );
    const all = [top, ...others.map(({ value }) => value)];
    return {
      elements: all.flatMap(({ elements }) => elements),
      incomplete: all.some(({ incomplete }) => incomplete) || omissions.unreadFrames !== undefined,
    };
  },
});
