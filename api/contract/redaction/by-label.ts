import { stringEnd, stringTracker } from "./quotes.ts";
import { isSecretName, kindOfName, type NameKind } from "./secret-names.ts";
import { isSecretValue } from "./secret-values.ts";
import { eachMatch, matchAt, type Span, type Syntax, textBefore } from "./spans.ts";

const attribute = /\s{1,200}([\w:@.-]{1,100})(?:=(?:"([^"]*)"|'([^']*)'|([^\s"'<>\\]+)))?/y;

/** Finds values whose name stands apart from them: in a tag, in a part of a form, or in `{ name, value }`. */
export function findByLabel(text: string, syntax: Syntax, names: ReadonlySet<string> | undefined, spans: Span[]): void {
  const kindOf = (name: string): NameKind | undefined => (names?.has(name) ? "password" : kindOfName(name));
  const take = (kind: NameKind | undefined, from: number, value: string): void => {
    if (kind && isSecretValue(kind, value, syntax)) spans.push({ from, to: from + value.length });
  };

  if (text.includes("<")) {
    const inString = stringTracker(text);
    eachMatch(/<([a-zA-Z][\w:.-]{0,80})(?=[\s>])/g, text, ({ 0: opening, 1: tag = "", index }) => {
      const isField = /^(input|meta|textarea)$/i.test(tag);
      let kind = isField ? undefined : kindOfName(tag);
      if (!isField && !kind) return;
      // Inside a string, a double quote ends that string and starts no attribute.
      const quoteEnds = syntax !== "markup" && syntax !== "script" && inString(index);
      let at = index + opening.length;
      let held: [from: number, value: string] | undefined;
      for (;;) {
        attribute.lastIndex = at;
        const match = attribute.exec(text);
        if (!match || (quoteEnds && match[0].includes('"'))) break;
        at += match[0].length;
        const [, name = "", double, single, plain] = match;
        const value = double ?? single ?? plain ?? "";
        if (/^(value|content)$/i.test(name)) held = [at - value.length - (plain ? 0 : 1), value];
        else if (isField && /^(name|id|type|autocomplete|property)$/i.test(name)) {
          if (isSecretName(value) || names?.has(value)) kind = kindOf(value);
        }
      }
      if (held) take(kind, ...held);
      if (text[at] !== ">" || /^(input|meta)$/i.test(tag)) return at;
      const cdata = matchAt(/\s{0,200}<!\[CDATA\[/y, text, at + 1);
      const from = at + 1 + cdata.length;
      const content = matchAt(cdata ? /[^\]]*(?:\](?!\]>)[^\]]*){0,100}/y : /[^<]*/y, text, from);
      const closed = cdata || text.startsWith(`</${tag}`, from + content.length);
      if (closed && !(quoteEnds && content.includes('"')))
        take(kind, from + content.length - content.trimStart().length, content.trim());
      return from + content.length;
    });
  }

  eachMatch(/"value": ?"/g, text, ({ 0: key, index }) => {
    const open = index + key.length - 1;
    const close = stringEnd(text, open);
    const name =
      /"(?:name|key)": ?"([^"]+)",\s*$/.exec(textBefore(text, index, 140)) ??
      /^",\s*"(?:name|key)": ?"([^"]+)"/.exec(text.slice(close, close + 140));
    if (name) take(kindOf(name[1] as string), open + 1, text.slice(open + 1, close));
  });

  const boundary = matchAt(/--[^\r\n]{1,70}(?=\r\n)/y, text, 0);
  if (!boundary) return;
  eachMatch(
    /; name="([^"\r\n]{0,200})"(?:[^\r\n]{0,300}\r\n){1,5}?\r\n/gi,
    text,
    ({ 0: head, 1: name = "", index }) => {
      const from = index + head.length;
      const end = text.indexOf(`\r\n${boundary}`, from);
      const value = text.slice(from, end < 0 ? undefined : end);
      take(kindOf(name), from, value);
      return from + value.length;
    },
  );
}
