import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Delivery } from "../../contract/link/messages.ts";
import { randomId } from "../../contract/link/proof.ts";
import { privateFile, storageFailure } from "../../home/files.ts";

/** Holds events on disk until all of a file's secrets are known. Its file has no name, so not even a crash leaves it. */
export class Spool {
  private readonly groups: { time: number; at: number; length: number }[] = [];
  private readonly file: number;
  private size = 0;

  constructor(private readonly folder: string) {
    const path = join(folder, `import-${randomId(8)}`);
    this.file = this.onDisk(() => openSync(path, "wx+", privateFile.mode));
    this.onDisk(() => unlinkSync(path));
  }

  add(group: Delivery[]): void {
    const bytes = Buffer.from(JSON.stringify(group));
    this.onDisk(() => writeFileSync(this.file, bytes));
    this.groups.push({ time: group[0]?.event.time ?? 0, at: this.size, length: bytes.length });
    this.size += bytes.length;
  }

  *oldestFirst(): Generator<Delivery[]> {
    for (const { at, length } of this.groups.sort((a, b) => a.time - b.time)) {
      const bytes = Buffer.allocUnsafe(length);
      this.onDisk(() => readSync(this.file, bytes, 0, length, at));
      yield JSON.parse(bytes.toString());
    }
  }

  close(): void {
    closeSync(this.file);
  }

  private onDisk<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw storageFailure(this.folder, error);
    }
  }
}
