// Carries the patch hook's questions to the background. In a tab that has no patch, the port is closed at once.
import { askEvent, undoPatchEvent, type Verdict, verdictEvent } from "../patch-protocol.ts";

const world = globalThis as { pillionPatching?: boolean };
if (!world.pillionPatching) {
  world.pillionPatching = true;
  const port = chrome.runtime.connect({ name: "patches" });
  const connection = new AbortController();
  const options = { signal: connection.signal, capture: true };
  const end = (): void => {
    connection.abort();
    world.pillionPatching = false;
    window.dispatchEvent(new CustomEvent(undoPatchEvent));
  };
  window.addEventListener(
    askEvent,
    (event) => {
      // This tells the hook that someone is still there to answer.
      event.preventDefault();
      port.postMessage(String((event as CustomEvent).detail));
    },
    options,
  );
  window.addEventListener("pagehide", (event) => event.isTrusted && end(), options);
  port.onMessage.addListener((verdict: Verdict) =>
    window.dispatchEvent(new CustomEvent(verdictEvent, { detail: JSON.stringify(verdict) })),
  );
  port.onDisconnect.addListener(end);
}
