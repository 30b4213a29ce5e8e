import { PillionError } from "../../../api/contract/errors.ts";
import type { Call } from "../lifetime/call.ts";
import { listen } from "../lifetime/signal.ts";

interface Given {
  url?: string | undefined;
  username?: string | undefined;
  password?: string | undefined;
}

/**
 * Runs a page's load, and answers its requests for HTTP sign-in, which would otherwise wait at a prompt. Only the origin
 * of `url` is given the username and password, and each request gets them once.
 */
export async function withSignIn<T>(
  { url, username, password = "" }: Given,
  call: Call,
  load: () => Promise<T>,
): Promise<T> {
  const named = url && new URL(url).origin;
  const tried = new Set<string>();
  let refusal: PillionError | undefined;
  const answer = (details: chrome.webRequest.OnAuthRequiredDetails): chrome.webRequest.BlockingResponse => {
    // A proxy's sign-in is the user's, whatever the tab.
    if (details.tabId !== call.tabId || details.isProxy) return {};
    const isNamed = new URL(details.url).origin === named;
    if (username !== undefined && isNamed && !tried.has(details.requestId)) {
      tried.add(details.requestId);
      return { authCredentials: { username, password } };
    }
    if (details.type === "main_frame") refusal = refusalFor(username !== undefined, isNamed);
    return { cancel: true };
  };
  const release = listen(chrome.webRequest.onAuthRequired, answer, { urls: ["http://*/*", "https://*/*"] }, [
    "blocking",
  ]);
  call.onEnd(release);
  const loaded = await load().catch((error) => Promise.reject(refusal ?? error));
  if (refusal) throw refusal;
  return loaded;
}

function refusalFor(wereGiven: boolean, isNamed: boolean): PillionError {
  const [message, hint] = !wereGiven
    ? ["The server asks for HTTP sign-in.", "Give navigate the `url`, a `username` and a `password`."]
    : isNamed
      ? ["The server refused that username and password.", "Ask the user for the right ones."]
      : [
          "The URL redirected to another origin, which asks for HTTP sign-in and was given nothing.",
          "If the username and password are meant for it, navigate to its own URL.",
        ];
  return new PillionError("navigation_failed", message, hint);
}
