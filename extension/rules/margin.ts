import { limits } from "../../api/contract/limits.ts";

/** How much to keep of a text that is yet to be redacted, so that a secret which begins within `maxChars` is whole. */
export const withMargin = (maxChars: number): number => maxChars + limits.secretChars;
