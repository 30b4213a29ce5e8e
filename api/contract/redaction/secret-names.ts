/** Every secret name holds one of these, so a long text need only be searched for them. */
export const secretStems: RegExp =
  /pass|pw|secret|token|key|auth|cred|sess|sid|sig|cookie|jwt|assertion|cv[vc]|card|otp|[cx]srf|code|mnemonic|phrase|saml|pin|senha|contrasena|wachtwoord/gi;

const ending =
  /(senha|contrasena|wachtwoord|motdepasse|pass(word|wort|wd|phrase|code)(\d|field|input|value|confirm(ation)?|again|repeat|new|old|hash)?|pwd|secret|tokens?|(api|access|secret|private|subscription|auth|signing|functions|session)key|authorization|credentials?|sess(ion)?id|cookie|jwt|signature|assertion|codeverifier|(auth|authorization|device)code|cv[vc]|cardnumber|mnemonic|seedphrase|samlresponse)$/;
const whole = /^(x?(auth|[cx]srf)|(user|new|old|login)?pass|pw|pin|sid|t?otp)$/;
const cursor = /(page|paging|pagination|continuation|sync)token$/;

/** Whether a field or header is known to hold a secret, in any spelling: `apiKey`, `X-Api-Key`, `user[api_key]`. */
export function isSecretName(name: string): boolean {
  const lower = name.slice(-200).toLowerCase();
  const last = lower.split(/[[\].$]+/).findLast((part) => /[a-z]/.test(part)) ?? "";
  const letters = last.replace(/[^a-z0-9]/g, "");
  return !cursor.test(letters) && (ending.test(letters) || whole.test(letters));
}

/** In a URL or a form, these short names are secrets when their value is long, and ordinary when it is not. */
export function isSecretParameter(name: string, value: string): boolean {
  return isSecretName(name) || (/^(code|key|sig|session)$/i.test(name) && value.length >= 16);
}
