/** A place in a script, as a stack gives it. Lines and columns count from 1. */
export interface Position {
  url: string;
  line: number;
  column: number;
  /** The function's name. */
  name?: string | undefined;
}

/** A place in the source that a script was built from. */
export interface Original {
  file: string;
  line: number;
  column: number;
  /** The function's name, unless a minifier made it up. */
  name?: string | undefined;
  isLibrary?: boolean | undefined;
}

/** What is known of a position: where it came from or why that is unknown, and the lines around it, redacted. */
export interface Traced {
  original?: Original | undefined;
  why?: string | undefined;
  code?: string | undefined;
}

/** Why a script's map cannot be used. The message goes on from the script's name: `main.js names no source map`. */
export class Unmappable extends Error {}

export const tooLarge = (what: string, limit: number): Unmappable =>
  new Unmappable(`${what} is over the limit of ${limit / 1e6} MB`);

export const isLibraryPath = (path: string): boolean =>
  /(^|\/)(node_modules|@vite|webpack\/(runtime|bootstrap))(\/|$)|\/@react-refresh/.test(path);
