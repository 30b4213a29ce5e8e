import type { Browser } from "webextension-polyfill";

/** Firefox's own API, typed. The build makes `chrome` mean Firefox's `browser`, whose calls return promises. */
export const firefox = chrome as unknown as Browser;
