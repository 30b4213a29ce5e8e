import { existsSync, linkSync, rmSync } from "node:fs";
import { messageOf, PillionError } from "../contract/errors.ts";
import { writeJson } from "./files.ts";

/** A file that lists tokens or pairings, from which one can be struck even when the disk is full. */
export class RevocableList<Entry extends { id: string }> {
  entries: Entry[];
  /** The ids that the file still lists, though they are revoked. */
  private struck: string[];

  constructor(
    private readonly path: string,
    private readonly key: "tokens" | "pairings",
    listed: Entry[],
  ) {
    this.struck = listed.map(({ id }) => id).filter((id) => existsSync(this.markOf(id)));
    this.entries = listed.filter(({ id }) => !this.struck.includes(id));
  }

  add(entry: Entry): void {
    this.store([...this.entries, entry]);
  }

  /** It stops working now, even if this throws. */
  revoke(id: string): void {
    this.entries = this.entries.filter((entry) => entry.id !== id);
    try {
      this.store(this.entries);
    } catch (failure) {
      this.struck.push(id);
      try {
        // A second name for the file takes no block and no inode, and cannot be torn as an overwrite can.
        linkSync(this.path, this.markOf(id));
      } catch {
        throw new PillionError(
          "storage_failed",
          `${id} is revoked only until the bridge stops. ${messageOf(failure)}`,
          "Fix the home folder, restart the bridge, and revoke it again.",
        );
      }
    }
  }

  private markOf(id: string): string {
    return `${this.path}.revoked-${encodeURIComponent(id)}`;
  }

  private store(entries: Entry[]): void {
    writeJson(this.path, { format: 1, [this.key]: entries });
    this.entries = entries;
    for (const id of this.struck.splice(0)) rmSync(this.markOf(id), { force: true });
  }
}
