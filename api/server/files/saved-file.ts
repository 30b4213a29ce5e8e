import { type FileHandle, lstat, open, realpath } from "node:fs/promises";
import { sep } from "node:path";
import { PillionError } from "../../contract/errors.ts";
import { limits, waits } from "../../contract/limits.ts";
import type { SavedFile } from "../../contract/link/calls.ts";

/**
 * Opens the file that a browser says it has just saved. No extension can read one itself. The browser's word is not
 * enough: a link, an old file, a changed one and the bridge's own files are all refused.
 */
export async function openSavedFile({ path, bytes, startedAt, endedAt }: SavedFile, home: string): Promise<FileHandle> {
  const gone = new PillionError(
    "not_found",
    "The downloaded file has been moved or changed, or the browser saved it where the bridge cannot read it.",
    "Download it again, or ask the user for it.",
  );
  try {
    const [found, place, own] = await Promise.all([lstat(path), realpath(path), realpath(home)]);
    const earliest = Math.max(startedAt, Date.now() - limits.downloadKeptMs) - waits.fileClockMs;
    const isNew = (found.birthtimeMs || found.mtimeMs) >= earliest;
    const isUnchanged = found.size === bytes && found.mtimeMs <= endedAt + waits.fileClockMs;
    if (!found.isFile() || !isNew || !isUnchanged || place.startsWith(own + sep)) throw gone;
    const file = await open(place);
    if ((await file.stat()).ino === found.ino) return file;
    await file.close();
  } catch {
    // The system's own message would give the path away.
  }
  throw gone;
}
