// Carries the provider's calls to the background, which knows from the browser where they come from.
import { downEvent, type FromRelay, type ToProvider, type ToRelay, upEvent } from "../page/wallet-protocol.ts";

const world = globalThis as { pillionWallet?: boolean };

function relay(): void {
  if (world.pillionWallet) return;
  world.pillionWallet = true;
  const port = chrome.runtime.connect({ name: "wallet" });
  const connection = new AbortController();
  const options = { signal: connection.signal, capture: true };
  const send = (message: FromRelay): void => void (connection.signal.aborted || port.postMessage(message));
  const tell = (message: ToProvider): void =>
    void window.dispatchEvent(new CustomEvent(downEvent, { detail: JSON.stringify(message) }));
  const end = (): void => {
    connection.abort();
    port.disconnect();
    world.pillionWallet = false;
    tell({ state: "gone" });
  };
  window.addEventListener(
    upEvent,
    (event) => {
      // This tells the provider that someone is there to answer.
      event.preventDefault();
      const { detail } = event as CustomEvent;
      if (typeof detail === "string") send({ request: detail });
    },
    options,
  );
  window.addEventListener(
    "pagehide",
    ({ isTrusted }) => {
      if (!isTrusted) return;
      end();
      window.addEventListener("pageshow", relay, { once: true });
    },
    options,
  );
  port.onMessage.addListener((message: ToRelay) => (message === "sync" ? send("sync") : tell(message)));
  port.onDisconnect.addListener(end);
}

relay();
