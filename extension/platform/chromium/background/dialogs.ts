import type { Release } from "../../../background/lifetime/signal.ts";
import type { Dialogs } from "../../../background/tabs/dialogs.ts";
import type { Attachment } from "./debugger/attachment.ts";

export function reportDialogs(attachment: Attachment, dialogs: Dialogs): void {
  const { tabId, root } = attachment;
  // Only the debugger that saw a dialog open can answer it.
  let unhold: Release | undefined;
  const closed = (): void => {
    unhold?.();
    dialogs.close(tabId);
  };
  attachment.observe({
    lost: closed,
    on: {
      "Page.javascriptDialogOpening": ({ type, message, url, defaultPrompt }) => {
        unhold?.();
        unhold = attachment.hold();
        const answer = async (accept: boolean, promptText: string | undefined): Promise<void> => {
          await root.send("Page.handleJavaScriptDialog", { accept, promptText: promptText ?? defaultPrompt });
        };
        dialogs.open(tabId, { type, message, url, answer });
      },
      "Page.javascriptDialogClosed": closed,
    },
  });
}
