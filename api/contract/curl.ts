import type { Output } from "./operations.ts";
import { printable, shellWord } from "./terminal-text.ts";

// curl works these out itself.
const implied = /^(host|content-length|connection|accept-encoding):/i;
const argumentChars = 100_000;

export function curlCommand({
  method,
  url,
  requestHeaders,
  requestBody,
  requestBodyEncoding,
}: Pick<Output<"get_request">, "method" | "url" | "requestHeaders" | "requestBody" | "requestBodyEncoding">): string {
  const parts = [
    "curl --globoff --compressed",
    method === "HEAD" ? "--head" : `-X ${shellWord(method)}`,
    `--url ${shellWord(url)}`,
  ];
  for (const header of requestHeaders)
    if (!implied.test(header)) parts.push(`-H ${shellWord(header.replace(/:\s*$/, ";"))}`);
  if (requestBody === undefined) return parts.join(" ");
  const plain = requestBodyEncoding === "utf8" && printable(requestBody) === requestBody && !/[\r\t]/.test(requestBody);
  if (plain && requestBody.length < argumentChars) return [...parts, `--data-raw ${shellWord(requestBody)}`].join(" ");
  const base64 =
    requestBodyEncoding === "base64"
      ? requestBody
      : btoa(Array.from(new TextEncoder().encode(requestBody), (byte) => String.fromCharCode(byte)).join(""));
  return `printf %s ${shellWord(base64)} | base64 -d | ${parts.join(" ")} --data-binary @-`;
}
