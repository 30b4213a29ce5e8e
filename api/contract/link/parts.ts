import { limits } from "../limits.ts";
import { cutPoint } from "../paging.ts";

// The bridge reads no large frame from anyone, which bounds what an unproven peer can make it hold and suits every
// runtime's WebSocket. So the extension sends a long message in parts, all but the last marked with MORE.
const MORE = "+";
const LAST = ".";

export function split(message: string): string[] {
  if (message.length <= limits.linkPartChars) return [message];
  const parts: string[] = [];
  for (let from = 0; from < message.length; ) {
    const to = cutPoint(message, from + limits.linkPartChars);
    parts.push((to < message.length ? MORE : LAST) + message.slice(from, to));
    from = to;
  }
  return parts;
}

/** Gives a function that takes each part, and returns the message once it is whole. */
export function joiner(): (part: string) => string | undefined {
  let start = "";
  return (part) => {
    if (part[0] !== MORE && part[0] !== LAST) return part;
    const message = start + part.slice(1);
    if (message.length > limits.linkMessageChars) throw new Error("A link message is over the size limit.");
    start = part[0] === MORE ? message : "";
    return part[0] === LAST ? message : undefined;
  };
}
