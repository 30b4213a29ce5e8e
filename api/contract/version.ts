import { version as packageVersion } from "../../package.json";

export const version: string = packageVersion;

/** Raised whenever a bridge and an extension of different releases could misunderstand each other. */
export const linkVersion: number = 2;
