import { charsetOf } from "../../api/contract/content-type.ts";

/** The text of these bytes, if they are text. They may end inside a character. */
export function textOf(bytes: Uint8Array, contentType: string): string | undefined {
  try {
    const text = new TextDecoder(charsetOf(contentType), { fatal: true }).decode(bytes, { stream: true });
    return text.includes("\0") ? undefined : text;
  } catch {
    return undefined;
  }
}

export const toBase64 = (bytes: Uint8Array): string =>
  btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

export const fromBase64 = (base64: string): Uint8Array<ArrayBuffer> =>
  Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));

/** Saves a file. It is given no type of its own, so that no browser would run it on this page's origin. */
export function saveFile(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href));
}
