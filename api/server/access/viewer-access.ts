import { PillionError } from "../../contract/errors.ts";
import { limits } from "../../contract/limits.ts";
import { randomSecret } from "../../contract/link/proof.ts";

const prefix = "viewer_";

/** A viewer keeps its token across a restart of the bridge, so one that no longer works is no sign of an intruder. */
export const isViewerToken = (authorization: string | undefined): boolean =>
  authorization?.startsWith(`Bearer ${prefix}`) ?? false;

/** Signs the viewer in. A URL stays in the browser's history, so it carries a code that works once, and no token. */
export class ViewerAccess {
  readonly token: string = prefix + randomSecret();
  private readonly expiries = new Map<string, number>();

  issueCode(): string {
    for (const [code, expiry] of this.expiries) if (expiry <= Date.now()) this.expiries.delete(code);
    const code = randomSecret();
    this.expiries.set(code, Date.now() + limits.viewerCodeMs);
    return code;
  }

  /** Gives the viewer's token. */
  redeem(code: string): string {
    const expiry = this.expiries.get(code) ?? 0;
    this.expiries.delete(code);
    if (expiry > Date.now()) return this.token;
    throw new PillionError(
      "unauthorized",
      "That sign-in link has been used or has expired.",
      "Open the viewer again from the popup, or with `pillion view`.",
    );
  }
}
