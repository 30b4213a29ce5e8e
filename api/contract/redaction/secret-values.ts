import type { NameKind } from "./secret-names.ts";
import type { Syntax } from "./spans.ts";

const harmless = /^(\s*|true|false|null|undefined|none|include|omit|same-origin|[*•]+|\[redacted\]|REDACTED_*)$/;
const placeholder = /^(\$\{[a-zA-Z_.]+\}|\{\{[a-zA-Z_ .()]+\}\}|\$undefined|(Bearer|Basic) ?)$/;
// Phrases more than words, since a passphrase is made of words too.
const messageWords =
  /\b(required|invalid|incorrect|expired|(is|are) (wrong|missing)|(must|should|cannot|can't|may not|does not|do not) (be|not|have|contain|include|match)|too (short|long|weak|common)|at least|not (valid|found|set|allowed)|enter (a|an|your|the)|(your|the|new|confirm|current|reset|change|forgot|enter|wrong) password)\b/i;
const versionOrPath = /^([~^]?\d{1,2}\.\d{1,2}\.\d{1,3}$|\.\.?\/[a-z]+[/.])/;
const coin = /^([A-Z]{3,5}|0x[\da-fA-F]{40}|\W+)$/;

/** Long, in one piece, and not made of words. */
export function looksRandom(value: string, shortest = 16): boolean {
  if (value.length < shortest || /[^\w.~+/=%:|$*!-]|:\/\/|^\.{0,2}\/[a-z]+\//.test(value)) return false;
  const start = value.slice(0, 200);
  const turns = start.match(/\d[a-zA-Z]|[a-zA-Z]\d|[a-z][A-Z](?![a-z]{2})/g)?.length ?? 0;
  return turns >= 2 || /\d{6}/.test(start.replace(/^\d+$/, ""));
}

/** Words for a person, such as a validation error under the name of its field. */
export function isMessage(value: string): boolean {
  return (
    value.length < 300 && /^[a-zA-Z][\w ,.'’:()?!-]*$/.test(value) && value.includes(" ") && messageWords.test(value)
  );
}

export function isHarmless(value: string): boolean {
  return harmless.test(value) || placeholder.test(value);
}

/** Whether the value under a name of this kind is a secret. */
export function isSecretValue(kind: NameKind, value: string, syntax: Syntax): boolean {
  if (isHarmless(value) || isMessage(value) || versionOrPath.test(value)) return false;
  if (syntax === "script" && !isLiteralSecret(kind, value)) return false;
  switch (kind) {
    case "password":
      return true;
    case "token":
      return !coin.test(value);
    case "code":
      return /\d/.test(value) || value.length >= 8;
    case "cookie":
      return value.includes("=") || looksRandom(value);
    case "pass":
      return !/^(\d{1,3}|pass(ed)?|fail(ed)?|yes|no|ok)$/i.test(value);
    case "pin":
      return /^\d{4,8}$/.test(value);
    case "maybe":
      return (looksRandom(value) && !coin.test(value)) || /^(Bearer|Basic) \S/.test(value);
    case "parameter":
      return (syntax === "url" || syntax === "form") && looksRandom(value);
  }
}

/** In a script, most strings under such names are labels, constants and selectors. */
function isLiteralSecret(kind: NameKind, value: string): boolean {
  // What starts with an operator is the code between two strings.
  if (/^([+/.=|&?<>*%-]|!=)/.test(value)) return false;
  if (kind === "code" || kind === "pin") return /^\d[\d -]{2,}$/.test(value) || looksRandom(value, 8);
  if (kind !== "password") return looksRandom(value.replace(/^(Bearer|Basic|Token) /, ""), 8);
  if (/^([a-z]{3,8} ){11,23}[a-z]{3,8}$/.test(value)) return true;
  if (/[\s'"`\\]|\$\{|^[a-z_.:/-]*(pass|pw|secret)[a-z_.:/-]*\d?$/i.test(value)) return false;
  return value.length >= 6 && (/[\d!@#$%^&*]/.test(value) || /^(?!string|hidden|required)[a-z]+$/.test(value));
}
