import { statSync } from "node:fs";
import { messageOf } from "../../../contract/errors.ts";
import { limits } from "../../../contract/limits.ts";
import { addedLists } from "../../../home/filter-lists.ts";
import { type ListFile, listsInPackage, readText } from "./blocker-package.ts";

export interface FilterList {
  name: string;
  text: string;
}

/** Lists that work together, so that an exception in one undoes a rule in another. */
export type ListSet = FilterList[];

export interface Shelf {
  sets: ListSet[];
  /** Why lists were skipped. */
  notes: string[];
}

interface Loaded {
  stamp: string;
  lists: FilterList[];
  bytes: number;
  notes: string[];
}

/** By path. Only the text is kept: parsing every rule would take many times the memory. */
const loaded = new Map<string, Loaded>();

function load(path: string, find: (bytes: number) => ListFile[], room: number): Loaded {
  const result: Loaded = { stamp: "", lists: [], bytes: 0, notes: [] };
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats || (stats.isFile() && !/\.(txt|xpi|zip)$/i.test(path))) return result;
    const stamp = `${stats.mtimeMs} ${stats.size} ${room}`;
    const earlier = loaded.get(path);
    if (earlier?.stamp === stamp) return earlier;
    for (const { name, bytes, read } of find(stats.size)) {
      if (bytes > limits.filterListBytes)
        result.notes.push(`The list ${name} was skipped: it is over ${limits.filterListBytes / 1e6} MB.`);
      else if (result.bytes + bytes > room)
        result.notes.push(`The list ${name} was skipped: all lists are over ${limits.allFilterListBytes / 1e6} MB.`);
      else {
        result.lists.push({ name, text: read() });
        result.bytes += bytes;
      }
    }
    loaded.set(path, Object.assign(result, { stamp }));
  } catch (error) {
    result.notes.push(`Filter lists in ${path} could not be read: ${messageOf(error)}.`);
  }
  return result;
}

/** The lists that the user added, and then those of each of these extensions. */
export function loadShelf(home: string, extensions: string[]): Shelf {
  const shelf: Shelf = { sets: [], notes: [] };
  let room: number = limits.allFilterListBytes;
  const take = (path: string, find: (bytes: number) => ListFile[]): FilterList[] => {
    const { lists, bytes, notes } = load(path, find, room);
    room -= bytes;
    shelf.notes.push(...notes);
    return lists;
  };
  const added = addedLists(home);
  const own = added.flatMap(({ name, path }) => take(path, (bytes) => [{ name, bytes, read: () => readText(path) }]));
  const sets = [own, ...extensions.map((path) => take(path, () => listsInPackage(path)))];
  const inUse = new Set([...added.map(({ path }) => path), ...extensions]);
  for (const path of loaded.keys()) if (!inUse.has(path)) loaded.delete(path);
  return { ...shelf, sets: sets.filter((set) => set.length > 0) };
}
