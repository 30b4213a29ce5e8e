import { limits } from "../limits.ts";
import { cutPoint, shorten } from "../paging.ts";
import type { KnownSecrets } from "../redaction/known-secrets.ts";
import { redactBody } from "../redaction/redact.ts";

export const linesOf = (text: string): string[] => text.split(/\r\n?|\n/);

/** Quotes files. Each is redacted whole, since a secret may begin above the lines that are shown. */
export class CodeLines {
  private readonly redacted = new Map<string, string[]>();

  constructor(private readonly known?: KnownSecrets) {}

  /** The line and its neighbours, numbered, with `>` after the number of the line itself. */
  around(text: string, line: number, column: number): string | undefined {
    const lines = this.redacted.get(text) ?? linesOf(redactBody(text, "text/javascript", this.known).text);
    this.redacted.set(text, lines);
    if (!lines[line - 1]?.trim()) return undefined;
    const shown = [line - 1, line, line + 1].flatMap((number) => {
      const whole = lines[number - 1]?.trimEnd();
      return whole ? [{ number, whole }] : [];
    });
    const indent = Math.min(...shown.map(({ whole }) => whole.search(/\S/)));
    return shown
      .map(({ number, whole }) => {
        const isFarAlong = number === line && column - indent > limits.codeChars * 0.75;
        const part = isFarAlong
          ? `…${whole.slice(cutPoint(whole, column - limits.codeChars / 2))}`
          : whole.slice(indent);
        return `${number}${number === line ? ">" : ""} ${shorten(part, limits.codeChars)}`;
      })
      .join("\n");
  }
}
