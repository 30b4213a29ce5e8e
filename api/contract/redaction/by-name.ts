import { eachName } from "./name-search.ts";
import { stringEnd, stringTracker } from "./quotes.ts";
import { kindOfName, type NameKind } from "./secret-names.ts";
import { isSecretValue, looksRandom } from "./secret-values.ts";
import { eachMatch, matchAt, type Span, type Syntax, textBefore } from "./spans.ts";

const code =
  /^(?:(?:string|number|boolean|any|await|new|function|async|this|typeof)\b|[a-z_$][\w$.?]*\(|[a-z_$.?]+\d?[,;]$|[a-z_$.?]+(?: *[)}|?,] )|[[{(>=])/i;

/** Finds the values of fields with a secret's name: in JSON, code, URLs, forms and lines of a log. */
export function findByName(text: string, syntax: Syntax, spans: Span[]): void {
  let fields: Fields | undefined;
  eachName(text, (start, end) => {
    const kind = kindOfName(text.slice(start, end));
    if (!kind) return;
    fields ??= new Fields(text, syntax, spans);
    return fields.read(kind, start, end);
  });
}

/** The same for the names in `pattern`, which are those of the page's secret fields. */
export function findByKnownName(text: string, syntax: Syntax, pattern: RegExp, spans: Span[]): void {
  const fields = new Fields(text, syntax, spans);
  eachMatch(pattern, text, ({ 0: name, index }) => fields.read("password", index, index + name.length));
}

/** Reads what follows each name. The methods return where they stopped, when that is past the name. */
class Fields {
  private readonly inDouble: (index: number) => boolean;
  private readonly inSingle: (index: number) => boolean;
  private readonly walkedTo: Partial<Record<NameKind, number>> = {};

  constructor(
    private readonly text: string,
    private readonly syntax: Syntax,
    private readonly spans: Span[],
  ) {
    this.inDouble = stringTracker(text);
    this.inSingle = stringTracker(text, "'");
  }

  read(kind: NameKind, start: number, end: number): number | undefined {
    const { text, syntax } = this;
    const separator = matchAt(/["']\s{0,20}(?::|=>)\s{0,200}|["'], ?| {0,20}(?:=>|:|=(?!=)) {0,20}/y, text, end);
    if (!separator) return;
    const from = end + separator.length;
    const before = textBefore(text, start, 5);
    const opener = text.charAt(from);
    const quotedKey = /^["']/.test(separator);
    const inForm = syntax === "form" && (start === 0 || before.endsWith("&"));
    if (separator === "=" && inForm) return this.take(kind, from, matchAt(/[^&]*/y, text, from), "form");
    if (separator === "=" && /[?&#]$|&amp;$/.test(before) && opener !== '"') return this.parameter(kind, from);
    if (syntax === "prose") return;
    if (kind === "parameter") return separator === "=" && start === 0 ? this.parameter(kind, from) : undefined;
    // A key that is a path or a package's name, and not a field's.
    if (quotedKey && before.endsWith("/")) return;
    // `x ? "password" : "text"` is no field.
    if (quotedKey && /(\? ?|case ?)["']$/.test(textBefore(text, start, 6))) return;
    if (separator.includes(",")) return /\[["']$/.test(before) ? this.pair(kind, from) : undefined;
    if (opener === '"' || opener === "'" || opener === "`") return this.quoted(kind, start, from, quotedKey);
    if (quotedKey || /[[{]/.test(opener)) this.unquoted(kind, from);
    if (!quotedKey && syntax !== "script") return this.bare(kind, start, from, separator);
  }

  private take(kind: NameKind, from: number, value: string, syntax = this.syntax): number | undefined {
    if (!isSecretValue(kind, value, syntax)) return;
    this.spans.push({ from, to: from + value.length });
    return from + value.length;
  }

  private parameter(kind: NameKind, from: number): number | undefined {
    const { text, syntax } = this;
    const pattern = syntax === "script" ? /[\w%~-]*/y : syntax === "markup" ? /[^&#\s"'<>\\]*/y : /[^&#\s"<>\\]*/y;
    const found = matchAt(syntax === "url" ? /[^&#]*/y : pattern, text, from)
      .replace(/'[,;)]{0,3}$/, "")
      // A Markdown link's address is redacted before it is put in its brackets.
      .replace(/^(\[redacted\])\).*/s, "$1");
    // A bracket that the value did not open closes the sentence around its address.
    const value = syntax === "url" || found.includes("(") ? found : found.replace(/\)[.,;:!?]{0,3}$/, "");
    if (syntax === "script" && !looksRandom(value, 12)) return;
    // A long value is not searched again for names, whether or not it is a secret.
    return this.take(kind, from, value, "url") ?? (value.length > 200 ? from + value.length : undefined);
  }

  /** `["authorization", "…"]`, as a list of headers has it, and not `["password", "email"]`. */
  private pair(kind: NameKind, open: number): number | undefined {
    const close = stringEnd(this.text, open);
    const value = this.text.slice(open + 1, close);
    if (this.text[close + 1] !== "]" || !/[\d =]/.test(value) || value.includes('"') || kindOfName(value)) return;
    return this.take(kind, open + 1, value);
  }

  private quoted(kind: NameKind, start: number, open: number, quotedKey: boolean): number | undefined {
    const { text } = this;
    const quote = text[open];
    const close = stringEnd(text, open);
    const value = text.slice(open + 1, close);
    // In `"Invalid token: " + name + "."`, the quote after the name ends a string.
    if (!quotedKey && /^\s*([+,:;)}\]]|\.\w+\(|$)/.test(value)) {
      if (this.syntax === "script" || (quote === "'" ? this.inSingle : this.inDouble)(open)) return;
    }
    if (quote !== '"' && value.includes('"') && this.inDouble(open)) return;
    // With no closing quote, only a text that was cut short in the value has one.
    if (text[close] !== quote && (close < text.length || /\s/.test(value))) return;
    if (!/\d/.test(value) && /errors?["']?: ?\{[^{}]*$/i.test(textBefore(text, start, 300))) return;
    return this.take(kind, open + 1, value);
  }

  /** A number, or the leaves of a list or an object. */
  private unquoted(kind: NameKind, from: number): void {
    const { text } = this;
    const digits = matchAt(/\d{3,40}(?![\w.])/y, text, from);
    if (digits && (digits.length > 5 || (kind !== "token" && kind !== "pass"))) this.take(kind, from, digits);
    if (!/[[{]/.test(text.charAt(from)) || from < (this.walkedTo[kind] ?? 0) || this.inDouble(from)) return;
    const keys: string[] = [];
    let at = from;
    let key = "";
    do {
      const char = text.charAt(at);
      if (char === '"' || char === "'") {
        const close = stringEnd(text, at);
        const value = text.slice(at + 1, close);
        if (matchAt(/\s{0,20}:/y, text, close + 1)) key = value;
        else if (isSecretLeaf(kind, key, value)) this.take(kind, at + 1, value);
        at = close + 1;
        continue;
      }
      const word = matchAt(/[\w.+-]+/y, text, at);
      if (text[at + word.length] === ":") key = word || key;
      else if (kind === "code" && !key && /^\d{4,}$/.test(word)) this.take(kind, at, word);
      if (char === "[" || char === "{") keys.push(key);
      else if (char === "]" || char === "}") key = keys.pop() ?? "";
      else if (!word && !/[\s,:]/.test(char)) break;
      at += word.length || 1;
    } while (keys.length > 0 && at < text.length);
    this.walkedTo[kind] = at;
  }

  /** A value with no quotes: in a log, in YAML, in a list of cookies or of headers. */
  private bare(kind: NameKind, start: number, from: number, separator: string): number | undefined {
    const { text, syntax } = this;
    const startsLine = /(^|\n|\] )[ \t>-]*$/.test(textBefore(text, start, 40));
    const assigned = separator === "=";
    const hasSpaces = kind === "password" || (!assigned && startsLine && kind !== "maybe");
    const quoteEnds = syntax === "markup" || this.inDouble(from);
    let value = matchAt(quoteEnds ? /[^\r\n"<\\]{0,300}/y : /[^\r\n]{0,300}/y, text, from);
    if (kind !== "cookie" || assigned) {
      const next = value.search(hasSpaces ? /&[\w%[\].-]{1,40}=|[,;]? [\w-]{1,40}(=|: )| \}/ : /[\s&;,"'<)}\\]/);
      if (next >= 0) value = value.slice(0, next);
    }
    if (value.length === 300) value += matchAt(/[^\s"'<&\\]*/y, text, from + 300);
    const stop = value.length > 300 ? from + value.length : undefined;
    if (value.startsWith("${")) return stop;
    if (!assigned) {
      const inProse = syntax === "markup" || !(startsLine || kind === "password" || kind === "code");
      if (
        (code.test(value) && !(kind === "password" && /\d/.test(value.slice(-2)))) ||
        (inProse && !(kind === "password" ? /^\S*\d\S*$/.test(value) : looksRandom(value, 8)))
      )
        return stop;
      if (separator.includes("=") && !/^\S*\d/.test(value)) return stop;
    }
    return this.take(kind, from, value.trimEnd()) ?? stop;
  }
}

/** Under a secret's name, most leaves describe the secret: its id, its owner, its errors. */
function isSecretLeaf(kind: NameKind, key: string, value: string): boolean {
  const holdsIt = !key || /^(value|raw|plain|key|code|new|old|current|first|second|confirm)$/i.test(key);
  if (!holdsIt && !kindOfName(key)) return looksRandom(value, 20) && !/(id|address|hash|at|name|mint)$/i.test(key);
  if (kind === "code") return !/[a-z] [a-z]+ /i.test(value);
  if (kind === "password") return !/[\s\u0080-\uffff]|^(required|invalid|blank|too_\w+)$/.test(value);
  return kind === "token" && !key ? !/\s/.test(value) : looksRandom(value, 8);
}
