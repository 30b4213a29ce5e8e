/**
 * What a name says of its value. A `password` is any text, a `token` has no spaces, and a `code` is short and may be a
 * number. The others are as often ordinary, so their value decides: a `parameter` counts only in a URL or a form.
 */
export type NameKind = "password" | "token" | "code" | "cookie" | "pass" | "pin" | "maybe" | "parameter";

/** How each of the names below ends, so that a long text need only be searched for these. Each starts with letters. */
export const nameEndings: string[] = [
  "pass(?:w(?:or[dt]|d)|phrase|code|e)?(?:[_-]?(?:confirm(?:ation)?|field|input|value|again|repeat|new|old|hash))?",
  ..."pwd pw secret token key(?:_?base)? auth(?:orization|entication)? credential sess(?:ion)?(?:[_-]?id)?".split(" "),
  ..."sid sig(?:nature)? cookie jwt assertion ifier cvv cvc csc otp csrf xsrf code mnemonic phrase".split(" "),
  ..."samlresponse pin senh?a wachtwoord".split(" "),
  ...["card", "cc"].map((word) => `${word}(?:[\\]\\[_.-]|%5[BD]){0,2}n(?:umber|um|o)`),
];

const kinds: [RegExp, NameKind | undefined][] = [
  // Cursors, the coins of a trade, and the tokens of a parser.
  [/(page|paging|pagination|continuation|sync|cursor)tokens?$/, undefined],
  [
    /^(next|prev|previous|from|to|buy|sell|base|quote|src|dst|input|output|native|start|end|cancel|max|total)tokens?$/,
    undefined,
  ],
  // Switches and labels.
  [/^(show|hide|has|is|use|forgot|toggle|with|allow|require)(password|token|secret|credential)s?$/, undefined],
  [/pass(word|wort|wd|phrase|code)(\d|s|field|input|value|confirm(ation)?|again|repeat|new|old|hash)?$/, "password"],
  [/(senha|contrasena|wachtwoord|motdepasse|pwd|secret|mnemonic|(seed|recovery|secret|backup)phrase)$/, "password"],
  [/^((user|new|old|login)pass|pw)$/, "password"],
  [
    /(cv[vc]2?|(card|cc)n(umber|um|o)|(otp|mfa|2fa|twofactor|onetime|security|verification|recovery|backup)codes?)$/,
    "code",
  ],
  [/^([th]?otp|(sms|email)otp|(cc|card)?csc)$/, "code"],
  [/(token|(api|access|secret|private|subscription|auth|signing|functions|session|encryption|master)keys?)$/, "token"],
  [
    /(authorization|sess(ion)?id|jwt|codeverifier|(auth|authorization|device)code|samlresponse|secretkeybase)$/,
    "token",
  ],
  [/^(x?authentication|xauth|(x|data)?[cx]srf)$/, "token"],
  [/cookies?$/, "cookie"],
  [/^pass$/, "pass"],
  [/^(card|atm|user|new|old)?pin$/, "pin"],
  [/(tokens|secrets|credentials?|signature|assertion|session)$|^(auth|sid)$/, "maybe"],
  [/^(code|key|sig)$/, "parameter"],
];

// Texts repeat their names, and the list above is slow beside a look-up.
const seen = new Map<string, NameKind | undefined>();

/** The kind of a field or header in any spelling: `apiKey`, `X-Api-Key`, `user[api_key]`, `card%5Bnumber%5D`. */
export function kindOfName(name: string): NameKind | undefined {
  if (seen.has(name)) return seen.get(name);
  const parts = name
    .slice(-100)
    .toLowerCase()
    .split(/(?:[[\].$:]|%5[bd])+/)
    .filter((part) => /[a-z]/.test(part))
    .map((part) => part.replace(/[^a-z0-9]/g, ""));
  const last = parts.at(-1) ?? "";
  const letters = last === "number" ? parts.slice(-2).join("") : last;
  const kind = kinds.find(([pattern]) => pattern.test(letters))?.[1];
  if (seen.size >= 2000) seen.clear();
  // A copy, since a slice would keep the whole of its text in memory.
  if (name.length <= 100) seen.set([...name].join(""), kind);
  return kind;
}

/** Whether the name alone says that a field holds a secret. */
export function isSecretName(name: string): boolean {
  const kind = kindOfName(name);
  return kind === "password" || kind === "token" || kind === "code";
}
