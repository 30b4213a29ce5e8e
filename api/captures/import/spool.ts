import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { randomId } from "../../contract/link/proof.ts";
import { privateFile, storageFailure } from "../../home/files.ts";
import type { Imported } from "./reader.ts";

type Stretch = [from: number, length: number];

/** Holds events on disk until all of a file's secrets are known. Its file has no name, so not even a crash leaves it. */
export class Spool {
  private readonly groups: { time: number; events: Stretch; bodies: (Stretch | undefined)[] }[] = [];
  private readonly file: number;
  private size = 0;

  constructor(private readonly folder: string) {
    const path = join(folder, `import-${randomId(8)}`);
    this.file = this.onDisk(() => openSync(path, "wx+", privateFile.mode));
    this.onDisk(() => unlinkSync(path));
  }

  /** Groups with the same `time` keep their order. */
  add(group: Imported[], time: number = group[0]?.event.time ?? 0): void {
    const events = this.write(Buffer.from(JSON.stringify(group.map(({ event }) => event))));
    this.groups.push({
      time,
      events,
      bodies: group.map(({ data }) => data && this.write(data)),
    });
  }

  *oldestFirst(): Generator<Imported[]> {
    for (const { events, bodies } of this.groups.sort((a, b) => a.time - b.time)) {
      const parsed: Imported["event"][] = JSON.parse(this.read(events).toString());
      yield parsed.map((event, at) => ({ event, data: bodies[at] && this.read(bodies[at]) }));
    }
  }

  close(): void {
    closeSync(this.file);
  }

  private write(bytes: Buffer): Stretch {
    this.onDisk(() => writeFileSync(this.file, bytes));
    this.size += bytes.length;
    return [this.size - bytes.length, bytes.length];
  }

  private read([from, length]: Stretch): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    this.onDisk(() => readSync(this.file, bytes, 0, length, from));
    return bytes;
  }

  private onDisk<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw storageFailure(this.folder, error);
    }
  }
}
