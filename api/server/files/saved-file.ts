import { constants, type Stats } from "node:fs";
import { type FileHandle, lstat, open, realpath } from "node:fs/promises";
import { isAbsolute, sep } from "node:path";
import { Readable } from "node:stream";
import { PillionError } from "../../contract/errors.ts";
import { limits, waits } from "../../contract/limits.ts";
import type { SavedFile } from "../../contract/link/calls.ts";

const gone = (): PillionError =>
  new PillionError(
    "not_found",
    "The downloaded file has been moved or changed, or is where the bridge does not read, such as in a hidden folder.",
    "Download it again, or ask the user for it.",
  );

/** A program can set a file's `mtime` back but not its `ctime`, which a write, a rename and a new link all move. */
function isAsSaved(found: Stats, { bytes, startedAt, endedAt }: SavedFile): boolean {
  const earliest = Math.max(startedAt, Date.now() - limits.downloadKeptMs) - waits.fileClockMs;
  const isNew = (found.birthtimeMs || found.mtimeMs) >= earliest;
  const isUnchanged = found.size === bytes && Math.max(found.mtimeMs, found.ctimeMs) <= endedAt + waits.fileClockMs;
  return found.isFile() && found.nlink === 1 && isNew && isUnchanged;
}

/** Looks at the file again after each read, so that nothing written since it was opened is passed on. */
async function* unchangedChunks(file: FileHandle, opened: Stats): AsyncGenerator<Buffer> {
  for (let position = 0; position < opened.size; ) {
    const room = Buffer.alloc(Math.min(opened.size - position, 2 ** 20));
    const { bytesRead } = await file.read(room, 0, room.length, position);
    const { size, mtimeMs, ctimeMs } = await file.stat();
    if (!bytesRead || size !== opened.size || mtimeMs !== opened.mtimeMs || ctimeMs !== opened.ctimeMs) throw gone();
    position += bytesRead;
    yield room.subarray(0, bytesRead);
  }
}

/**
 * Streams the file that a browser says it has just saved. No extension can read one itself. The browser's word is not
 * enough: a link, an old file, a changed one, a hidden one and the bridge's own files are all refused.
 */
export async function openSavedFile(saved: SavedFile, home: string): Promise<Readable> {
  let file: FileHandle | undefined;
  try {
    const [named, place, own] = await Promise.all([lstat(saved.path), realpath(saved.path), realpath(home)]);
    const isPrivate = place.startsWith(own + sep) || place.includes(`${sep}.`);
    if (!isAbsolute(saved.path) || isPrivate || !isAsSaved(named, saved)) throw gone();
    // The path may lead elsewhere by now, even to a pipe, so what counts is the file that is open.
    const handle = await open(place, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    file = handle;
    const opened = await handle.stat();
    const isSame = opened.dev === named.dev && opened.ino === named.ino && (await realpath(place)) === place;
    if (!isSame || !isAsSaved(opened, saved)) throw gone();
    const stream = Readable.from(unchangedChunks(handle, opened), { objectMode: false });
    return stream.once("close", () => void handle.close());
  } catch {
    await file?.close();
    // The system's own message would give the path away.
    throw gone();
  }
}
