import { isSecretName } from "../../api/contract/redaction/secret-names.ts";

/** What a page says of one of its fields. */
export interface FieldFacts {
  type: string;
  autocomplete: string;
  /** Its `name` and `id`. */
  names: string[];
  /** Its labels, placeholder and title. */
  label: string;
  /** The legend or label of the group that it is in. */
  group: string;
  className: string;
  maxLength: number;
  value: string;
}

/** A `token` has only a secret's name, so its value is hidden in the field, but not wherever else it stands. */
export type SecretKind = "password" | "card" | "code" | "recovery" | "token";

const password =
  /pass ?(word|wort|wd|code|phrase)|pwd|^(user |login )?(pass|pw)$|contraseña|mot de passe|senha|wachtwoord|пароль|密码|密碼|パスワード|비밀번호/m;
const card =
  /\b(card|cc) ?(num|no\b|nr\b|code|security|verification)|\b(credit|debit) ?card( \d)?$|\b(cv[vcn]|csc)\b|security code|karten(prüf)?nummer|numéro de (la )?carte|número de (la )?tarjeta|卡号|カード番号/m;
const code =
  /\b([th]?otp|2 fa|mfa|tan(?= ?code))(code)?\b|one ?time ?(code|pin)|two ?(factor|step)|\b(verification|verify|authentication|authenticator|auth|sms|login|sign in|digit) ?code|验证码|認証コード/;
const recovery = /\b(recovery|backup|seed|secret) ?(phrase|codes?|words?|key)\b|mnemonic|private ?key/;
const aboutSecret = /\b(hint|question|reminder|length|strength)\b/;
const postal = /\b(postal|post ?code|zip|address|delivery|shipping|billing|area)\b/;

/** `cardNumber`, `card[number]` and `cvv2` as the words that they are made of. */
const wordsOf = (text: string): string =>
  text
    .replace(/(\p{Ll})(\p{Lu})|(\p{L})(\d)|(\d)(\p{L})/gu, "$1$3$5 $2$4$6")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()
    .toLowerCase();

/** In India a "PIN code" is a postal code, of six digits. */
function isPin(words: string, { autocomplete, group, maxLength, value }: FieldFacts): boolean {
  if (!/\bpin ?(code)?\b/.test(words) || postal.test(wordsOf(autocomplete))) return false;
  if (/\b(card|sim|atm|security|secret|login|account|unlock|new|current|confirm)\b/.test(words)) return true;
  if (postal.test(`${words} ${wordsOf(group)}`)) return false;
  return !/pin ?code/.test(words) || maxLength === 4 || (maxLength !== 6 && /^\d{4}$/.test(value));
}

/** Which secret a field holds, going by what it is called. A masked field needs no such test. */
export function secretKindOf(facts: FieldFacts): SecretKind | undefined {
  const { type, autocomplete, names, label, group, className } = facts;
  if (/password/i.test(autocomplete)) return "password";
  if (/cc-(number|csc)/i.test(autocomplete)) return "card";
  if (/one-time-code/i.test(autocomplete)) return "code";
  const words = [...names, label].map(wordsOf).join("\n");
  // A form for a forgotten password asks for an address, and says "password" all over it.
  const ordinary = /^(email|search|url)$/.test(type) || /username|email/i.test(autocomplete);
  if (ordinary || aboutSecret.test(words) || /\b(e ?mail( address)?|user ?name)$/m.test(words)) {
    if (!code.test(words)) return undefined;
  }
  const kind = kindByWords(words, facts) ?? (recovery.test(wordsOf(group)) ? "recovery" : undefined);
  if (kind) return type === "hidden" ? "token" : kind;
  return names.some((name) => isSecretName(name)) || password.test(wordsOf(className)) ? "token" : undefined;
}

function kindByWords(words: string, facts: FieldFacts): SecretKind | undefined {
  if (password.test(words) || isPin(words, facts)) return "password";
  if (card.test(words)) return "card";
  if (code.test(words)) return "code";
  return recovery.test(words) ? "recovery" : undefined;
}

/** Whether a row of fields that take one character each is a code, and not a puzzle or an address. */
export function areCodeBoxes(boxes: FieldFacts[]): boolean {
  if (boxes.length < 4 || boxes.length > 12) return false;
  const words = wordsOf(boxes.flatMap(({ names, label, group }) => [...names, label, group]).join(" "));
  if (postal.test(words)) return false;
  return (
    boxes.some((box) => secretKindOf(box)) ||
    /\b(code|digit|pin|verification)\b/.test(words) ||
    (boxes.length <= 8 && boxes.every(({ value }) => /^\d?$/.test(value)))
  );
}

/** A field's value as a page sends it on, and as pillion's own Markdown writes it. */
export function formsOf(value: string): string[] {
  const digits = /^[\d\s-]+$/.test(value) ? [value.replace(/\D/g, "")] : [];
  const lines = value.split("\n").map((line) => line.trim());
  const forms = [value, value.trim().replace(/\s+/g, " "), value.replace(/[\\`*[\]]/g, "\\$&"), ...digits, ...lines];
  // Hiding one or two characters wherever they stand would damage much, and protect nothing.
  return [...new Set(forms)].filter((form) => form.length >= 3);
}
