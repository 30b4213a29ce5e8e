import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { messageOf, PillionError } from "../contract/errors.ts";
import { limits } from "../contract/limits.ts";
import { popupUser } from "../contract/link/errands.ts";
import { randomId } from "../contract/link/proof.ts";
import type { CaptureInfo } from "../contract/operations/captures.ts";
import { makePrivateFolder, storageFailure } from "../home/files.ts";
import { Capture } from "./capture.ts";
import { forgetIndex } from "./indexes.ts";

/** The captures on disk. Those of `popupUser` exist only to become a report: no token can list or find them. */
export class CaptureStore {
  /** Folders that cannot be opened, with the reason. They are left as they are. */
  readonly unreadable = new Map<string, string>();
  private readonly captures = new Map<string, Capture>();

  private constructor(readonly folder: string) {}

  static async open(home: string): Promise<CaptureStore> {
    const store = new CaptureStore(join(home, "captures"));
    makePrivateFolder(store.folder);
    const found: [string, Capture][] = [];
    for (const entry of readdirSync(store.folder, { withFileTypes: true })) {
      if (!entry.isDirectory()) continue;
      try {
        const capture = await Capture.open(join(store.folder, entry.name));
        capture.info.id = entry.name;
        found.push([entry.name, capture]);
      } catch (error) {
        store.unreadable.set(entry.name, messageOf(error));
      }
    }
    found.sort(([, a], [, b]) => a.storedAt.localeCompare(b.storedAt));
    for (const [id, capture] of found) store.captures.set(id, capture);
    store.delete(found.flatMap(([id, { owner }]) => (owner === popupUser.id ? id : [])));
    return store;
  }

  /** Newest first. One that its browser has not yet confirmed has no tab, and is not shown. */
  all(): Capture[] {
    return [...this.captures.values()]
      .filter(({ info, owner }) => owner !== popupUser.id && (info.tab || info.state === "stopped"))
      .reverse();
  }

  /** Of all that are on disk, readable or not. */
  count(): number {
    return this.all().length + this.unreadable.size;
  }

  /** `latest` is the newest capture of this owner. */
  find(id: string, owner: string): Capture {
    const capture = id === "latest" ? this.all().find((each) => each.owner === owner) : this.captures.get(id);
    if (capture && (capture.owner !== popupUser.id || owner === popupUser.id)) return capture;
    const reason = this.unreadable.get(id);
    if (reason)
      throw new PillionError("storage_failed", reason, "Restore the capture's folder, or delete the capture.");
    throw new PillionError(
      "not_found",
      id === "latest" ? "You have no capture yet." : `There is no capture "${id}".`,
      "Start one with POST /v1/captures or `pillion capture start`.",
    );
  }

  /** A capture with no `pairing` is an import. */
  create(owner: string, options: Pick<CaptureInfo, "secrets" | "bodies">, pairing?: string): Capture {
    const all = this.all();
    if (all.reduce((sum, { info }) => sum + info.bytes, 0) >= limits.storeBytes) {
      const others = all.filter((capture) => capture.owner !== owner).length;
      throw new PillionError(
        "storage_failed",
        `Stored captures have reached the limit of ${limits.storeBytes / 1e9} GB. Of the ${all.length}, other tokens made ${others}.`,
        "Delete yours with `pillion capture prune --keep 5`, or DELETE /v1/captures?keep=5. " +
          "To cover every token's, the user adds --everyone, which needs the session token.",
      );
    }
    const id = `c${randomId(7)}`;
    const capture = Capture.create(join(this.folder, id), owner, { id, ...options }, pairing);
    this.captures.set(id, capture);
    return capture;
  }

  delete(ids: string[]): { deleted: string[]; bytes: number } {
    let bytes = 0;
    for (const id of ids) {
      try {
        rmSync(join(this.folder, id), { recursive: true, force: true });
      } catch (error) {
        throw storageFailure(join(this.folder, id), error);
      }
      const capture = this.captures.get(id);
      if (capture) forgetIndex(capture);
      bytes += capture?.info.bytes ?? 0;
      this.captures.delete(id);
      this.unreadable.delete(id);
    }
    return { deleted: ids, bytes };
  }
}
