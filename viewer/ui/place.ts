import { waits } from "../../api/contract/limits.ts";
import { Store } from "./store.ts";

/** What the URL's fragment says: `#/captures/c1?row=r2`. */
export interface Place {
  path: string[];
  query: Record<string, string | undefined>;
}

export function linkTo(path: string[], query: Place["query"] = {}): string {
  const search = new URLSearchParams(Object.entries(query).filter((pair): pair is [string, string] => !!pair[1]));
  return `#/${path.join("/")}${search.size > 0 ? `?${search}` : ""}`;
}

function current(): Place {
  const [, path = "", search] = /^#?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  // Only ids belong in a path. A dot could turn the call that it goes into into another one.
  return { path: path.match(/[\w:-]+/g) ?? [], query: Object.fromEntries(new URLSearchParams(search)) };
}

export const place: Store<Place> = new Store(current());
let writing: number | undefined;

addEventListener("hashchange", () => {
  clearTimeout(writing);
  place.set(current());
});

export function goTo(path: string[], query?: Place["query"]): void {
  location.hash = linkTo(path, query);
}

/** Changes the query with no new entry in the history. Browsers refuse a URL that changes as fast as a key repeats. */
export function setQuery(changes: Place["query"]): void {
  const { path, query } = place.value;
  place.set({ path, query: { ...query, ...changes } });
  clearTimeout(writing);
  const before = location.hash;
  writing = setTimeout(() => {
    if (location.hash === before) history.replaceState(null, "", linkTo(path, place.value.query));
  }, waits.viewerDrawMs);
}
