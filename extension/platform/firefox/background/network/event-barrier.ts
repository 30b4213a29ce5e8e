import { listen } from "../../../../background/lifetime/signal.ts";
import { firefox } from "../api.ts";

const marker = "https://pillion.invalid/barrier";
let running: Promise<void> | undefined;
let queued: Promise<void> | undefined;

/**
 * Resolves when every webRequest event so far has been heard. Firefox holds those events back for up to 250 ms, until
 * a blocking one comes, so this causes one: a request of our own, which is cancelled before it goes anywhere.
 */
export function heardAll(): Promise<void> {
  if (running) {
    queued ??= running.then(() => {
      queued = undefined;
      return heardAll();
    });
    return queued;
  }
  const unlisten = listen(firefox.webRequest.onBeforeRequest, () => ({ cancel: true }), { urls: [marker] }, [
    "blocking",
  ]);
  const done = (): void => {
    unlisten();
    running = undefined;
  };
  running = listenersInPlace()
    .then(() => fetch(marker))
    .then(done, done);
  return running;
}

/** Any call follows listeners that were just added to the parent process, so they are in place when it returns. */
export async function listenersInPlace(): Promise<void> {
  await firefox.runtime.getPlatformInfo();
}
