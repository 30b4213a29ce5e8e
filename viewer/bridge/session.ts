import { type Failure, PillionError } from "../../api/contract/errors.ts";
import { Store } from "../ui/store.ts";

const key = "pillion-viewer-token";

/** Kept for this tab alone: a page that an earlier program served on this port, and is still open, shares local storage. */
export const token: Store<string | null> = new Store(sessionStorage.getItem(key));

export function setToken(value: string | null): void {
  if (value) sessionStorage.setItem(key, value);
  else sessionStorage.removeItem(key);
  token.set(value);
}

/** Gives the response if it succeeded. */
export async function reach(path: string, options: RequestInit): Promise<Response> {
  const response = await fetch(path, options).catch(() => {
    throw new PillionError("no_bridge", "The bridge does not answer.", "Start it again. Nothing here is lost.");
  });
  if (response.ok) return response;
  const { error } = (await response.json().catch(() => ({}))) as { error?: Failure };
  throw error
    ? PillionError.from(error)
    : new PillionError("no_bridge", `The answer was a ${response.status}.`, "Check that the bridge is running.");
}

export async function signInWithCode(code: string): Promise<void> {
  const response = await reach("/viewer/sign-in", { method: "POST", headers: { "pillion-code": code } });
  setToken((await response.json()).token);
}

/** The session token is exchanged at once, and not kept. */
export async function signInWithToken(typed: string): Promise<void> {
  const authorization = `Bearer ${typed.replace(/[^!-~]/g, "")}`;
  const response = await reach("/v1/viewer-codes", { method: "POST", headers: { authorization } }).catch((error) => {
    if (error.code === "no_bridge") throw error;
    throw new PillionError(
      "unauthorized",
      "That is not this bridge's session token.",
      "It changes each time that the bridge starts. Copy it again.",
    );
  });
  await signInWithCode((await response.json()).code);
}

/** A call that is refused its token waits for the user to sign in again, and then goes on. */
export async function reachSignedIn(path: string, options: RequestInit): Promise<Response> {
  for (;;) {
    while (!token.value) await new Promise((resolve) => token.addEventListener("change", resolve, { once: true }));
    const used = token.value;
    try {
      return await reach(path, { ...options, headers: { ...options.headers, authorization: `Bearer ${used}` } });
    } catch (error) {
      if (!(error instanceof PillionError) || error.code !== "unauthorized") throw error;
      if (token.value === used) setToken(null);
    }
  }
}
