import { readable } from "../../api/contract/matching.ts";

export const number = (value: number): string => value.toLocaleString("en");

export const counted = (count: number, noun: string): string => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export function size(bytes: number): string {
  if (bytes < 1e3) return `${bytes} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function duration(ms: number): string {
  if (ms < 1e3) return `${Math.round(ms)} ms`;
  return ms < 6e4 ? `${(ms / 1e3).toFixed(2)} s` : `${(ms / 6e4).toFixed(1)} min`;
}

export const moment = (time: string | number): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** `http_error` as "HTTP error". */
export function inWords(name: string): string {
  const words = name
    .replaceAll("_", " ")
    .replace(/\b(http|api|csp|cors|dns|tls|json)\b/g, (word) => word.toUpperCase());
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** A URL's host, and the rest as an address bar shows it. */
export function splitUrl(url: string): { host: string; rest: string } {
  const [, host = "", rest = url] = /^(?:https?|wss?):\/\/([^/?#]*)(.*)$/s.exec(url) ?? [];
  return { host, rest: readable(rest) || "/" };
}

/** A request's events are timed in different parts of the browser, so a later one can seem a little earlier. */
export const between = (first: { time: number }, second: { time: number }): string =>
  duration(Math.max(0, second.time - first.time));
