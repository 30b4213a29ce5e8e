import { looksRandom } from "./secret-values.ts";
import { eachMatch, matchAt, type Span, textBefore } from "./spans.ts";

// Keys that are meant to be public, such as Stripe's `pk_` and Google's `AIza`, are left to their names.
const keyPrefixes =
  "[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|sk-|npm_|pypi-|hf_|shp(?:at|ca|pa|ss)_|" +
  "sq0(?:atp|csp)-|do[opr]_v1_|sb_secret_|lin_api_|GOCSPX-|ya29\\.|SG\\.|hvs\\.";
const prefixedKey = new RegExp(`\\b(?:${keyPrefixes}|A[KS]IA(?=[A-Z2-7]{16}\\b))`, "g");

/** Finds secrets that can be told by their look, under any name or none. */
export function findByShape(text: string, spans: Span[]): void {
  if (text.length < 8) return;
  const take = (from: number, length: number): number => {
    spans.push({ from, to: from + length });
    return from + length;
  };

  // The pattern takes a whole run even when it has no dots, so that no run is read twice.
  eachMatch(
    /eyJ[\w-]{8,}(\.eyJ[\w-]*(?:\.[\w-]+)?|(?:\.{1,2}[\w-]{2,}){2,4})?/g,
    text,
    ({ 0: jwt, 1: rest, index }) => {
      if (rest && rest.length >= 12) take(index, jwt.length);
    },
  );

  eachMatch(prefixedKey, text, ({ 0: prefix, index }) => {
    const rest = matchAt(prefix.endsWith(".") ? /[\w-]+(?:\.[\w-]{20,})?/y : /[\w-]+/y, text, index + prefix.length);
    const isKey = prefix.endsWith("IA") || (/[^_-]{12}/.test(rest) && looksRandom(rest, 20));
    if (isKey) take(index, prefix.length + rest.length);
    return index + prefix.length + rest.length;
  });

  eachMatch(/_secret_([a-zA-Z\d]{20,})|\b(?:[Bb]earer|Basic) ([\w.~+/-]{8,}=*)/g, text, (match) => {
    const [whole, ofStripe, credentials = ""] = match;
    const secret = ofStripe ?? credentials;
    if (whole.startsWith("Basic") ? isBasicPair(secret) : looksRandom(secret, 8))
      take(match.index + whole.length - secret.length, secret.length);
  });

  if (text.includes("@"))
    eachMatch(
      /(:\/\/[^\s/:@"'`<>\\]{0,256}:)([^\s/?#"'`<>\\]{1,256})@/g,
      text,
      ({ 1: user = "", 2: password = "", index }) => {
        if (!/^\$?\{/.test(password)) take(index + user.length, password.length);
      },
    );

  eachMatch(/PRIVATE KEY(?: BLOCK)?-----/g, text, ({ 0: header, index }) =>
    /BEGIN [A-Z ]*$/.test(textBefore(text, index, 30)) ? findKeyLines(text, index + header.length, spans) : undefined,
  );
}

function isBasicPair(encoded: string): boolean {
  return (
    /^[a-zA-Z\d+/]+={0,2}$/.test(encoded) && encoded.length % 4 === 0 && /^[ -~]*:/.test(atob(encoded).slice(0, 300))
  );
}

/** The lines of a PEM key. Code may hold each in a string of its own, and the joins between those must stay. */
function findKeyLines(text: string, start: number, spans: Span[]): number {
  let last: Span | undefined;
  for (let at = start; ; ) {
    const gap = matchAt(
      /(?:\s|\\[rn]|["'`]\s{0,80}[+,]\s{0,80}["'`]|[A-Z][\w-]{1,12}: [\w ,.-]{1,80}){0,200}/y,
      text,
      at,
    );
    const from = at + gap.length;
    const line = matchAt(/[a-zA-Z\d+/=]+/y, text, from);
    at = from + line.length;
    const isLast = last && line && matchAt(/(?:[\s"'`+,]|\\[rn]|=[a-zA-Z\d+/]{4}){0,80}-----END/y, text, at);
    if (line.length < 20 && !isLast) return from;
    if (last && !/["'`]/.test(gap)) last.to = at;
    else {
      last = { from, to: at };
      spans.push(last);
    }
  }
}
