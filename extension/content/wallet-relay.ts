// Carries the provider's calls to the background, which knows from the browser where they come from.
import { downEvent, type FromRelay, type ToProvider, type ToRelay, upEvent } from "../page/wallet-protocol.ts";
import { startRelay } from "./relay.ts";

function tellProvider(message: ToProvider): void {
  window.dispatchEvent(new CustomEvent(downEvent, { detail: JSON.stringify(message) }));
}

function startWalletRelay(): void {
  startRelay<ToRelay, FromRelay>("wallet", ({ send, listening, close }) => {
    window.addEventListener(
      upEvent,
      (event) => {
        // This tells the provider that someone is there to answer.
        event.preventDefault();
        const { detail } = event as CustomEvent;
        if (typeof detail === "string") send({ request: detail });
      },
      listening,
    );
    return {
      onMessage: (message) => (message === "sync" ? send("sync") : tellProvider(message)),
      onPageHide() {
        close();
        window.addEventListener("pageshow", startWalletRelay, { once: true });
      },
      onEnd: () => tellProvider({ state: "gone" }),
    };
  });
}

startWalletRelay();
