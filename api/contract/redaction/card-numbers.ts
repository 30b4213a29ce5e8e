import { eachMatch, type Span, type Syntax, textBefore } from "./spans.ts";

const candidate = /\b[2-6]\d\d\d(?:\d{10,15}|([ +-])\d{4}(?:\1\d{4}\1\d{4}|\d\d\1\d{4,5}))\b/g;
// Visa, Mastercard, American Express, Diners Club, JCB, and Discover with UnionPay.
const issued =
  /^(4\d{15}|(5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720)\d{12}|3[47]\d{13}|3(0[0-5]|[68]\d)\d{11}|35(2[89]|[3-8]\d)\d{12}|6(011|4[4-9]\d|[25]\d\d)\d{12}(\d{3})?)$/;
// The name may be that of a list, with other numbers before this one.
const underOtherName =
  /((\b|_)(ids?|ts|at|ref|seq)|[a-z](Ids?|IDs?|At)|[Tt]ime(stamp)?|[Oo]rder|[Tt]racking|[Aa]mount|[Bb]alance|nonce|cursor|hash|imei)(_?(str|[Nn]umber))?[\s\d\\"':=#[,]*$/;

/** Finds card numbers. One long number in ten passes Luhn's check, so what stands around it counts too. */
export function findCardNumbers(text: string, syntax: Syntax, spans: Span[]): void {
  eachMatch(candidate, text, ({ 0: number, 1: separator, index }) => {
    const digits = number.replace(/\D/g, "");
    if (!issued.test(digits) || !passesLuhn(digits)) return;
    const to = index + number.length;
    const before = textBefore(text, index, 200);
    const after = text.slice(to, to + 5);
    if (/\d[.-]$|\w-$/.test(before) || /^[.-]\w/.test(after)) return;
    if (separator ? /\b\d{4} $/.test(before) || /^ \d{4}/.test(after) : isOtherNumber(before, syntax)) return;
    spans.push({ from: index, to });
  });
}

function isOtherNumber(before: string, syntax: Syntax): boolean {
  if (underOtherName.test(before) || /[/.]$/.test(before)) return true;
  // Cards are sent as strings. A bare number is a constant or an id, unless its name says otherwise.
  const isBare = syntax === "script" ? !/["'`]$/.test(before) : /(":|[[,])\s*-?$/.test(before) && /[[{]/.test(before);
  return isBare && !/(card|pan|number)"?: ?$/i.test(before);
}

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let place = 0; place < digits.length; place++) {
    const digit = Number(digits[digits.length - 1 - place]) * (1 + (place % 2));
    sum += digit > 9 ? digit - 9 : digit;
  }
  return sum % 10 === 0;
}
