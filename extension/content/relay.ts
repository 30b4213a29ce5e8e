/** A relay's connection to the background. */
export interface RelayPort<Out> {
  /** Does nothing once the relay has ended. */
  send(message: Out): void;
  /** Options for a listener on `window` that lasts until the relay ends. */
  listening: AddEventListenerOptions;
  /** Ends the relay and leaves the port open. */
  end(): void;
  /** Closes the port and ends the relay. */
  close(): void;
}

/** What one relay does that the others do not. */
export interface Relay<In> {
  onMessage(message: In): void;
  /** Only for the browser's own `pagehide`, since a page can send one too. */
  onPageHide(event: PageTransitionEvent): void;
  /** Tells the page's side that nobody is listening any more. */
  onEnd(): void;
}

/**
 * Starts a relay between a script in the page's world and the background's port `name`. A script may be injected
 * many times, so this does nothing while a relay of that name is running.
 */
export function startRelay<In, Out>(name: string, makeRelay: (port: RelayPort<Out>) => Relay<In>): void {
  const world = globalThis as { pillionRelays?: Set<string> };
  world.pillionRelays ??= new Set();
  const running = world.pillionRelays;
  if (running.has(name)) return;
  running.add(name);

  const port = chrome.runtime.connect({ name });
  const connection = new AbortController();
  const listening = { signal: connection.signal, capture: true };
  const send = (message: Out): void => void (connection.signal.aborted || port.postMessage(message));
  const end = (): void => {
    connection.abort();
    running.delete(name);
    relay.onEnd();
  };
  const close = (): void => {
    port.disconnect();
    end();
  };
  const relay = makeRelay({ send, listening, end, close });
  window.addEventListener("pagehide", (event) => event.isTrusted && relay.onPageHide(event), listening);
  port.onMessage.addListener((message: In) => relay.onMessage(message));
  port.onDisconnect.addListener(end);
}
