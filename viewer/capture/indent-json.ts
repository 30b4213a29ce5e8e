export interface Piece {
  text: string;
  kind?: "key" | "string" | "literal";
}

const token = /"[^"\\]*(?:\\.[^"\\]*)*"|[{[]\s*[}\]]|[{}[\],:]|[^\s{}[\],:]+/g;
const deepestIndent = 40;

/** JSON laid out for reading, or undefined for other text. Values stay as written: parsing would round a long id. */
export function indentJson(json: string): Piece[] | undefined {
  try {
    JSON.parse(json);
  } catch {
    return undefined;
  }
  let depth = 0;
  const newLine = (change: number): string => {
    depth += change;
    return `\n${"  ".repeat(Math.min(depth, deepestIndent))}`;
  };
  return (json.match(token) ?? []).map((text, index, all): Piece => {
    if (text === "{" || text === "[") return { text: text + newLine(1) };
    if (text === "}" || text === "]") return { text: newLine(-1) + text };
    if (text === ",") return { text: text + newLine(0) };
    if (text === ":") return { text: ": " };
    if (/^[{[]/.test(text)) return { text: text.replace(/\s/g, "") };
    return { text, kind: text[0] !== '"' ? "literal" : all[index + 1] === ":" ? "key" : "string" };
  });
}
