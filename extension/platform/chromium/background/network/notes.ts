// What Chromium holds against a request without failing it.
import type { Protocol } from "devtools-protocol";
import type { RequestNote } from "../../../../background/captures/platform.ts";

const cookieReasons: Partial<Record<Protocol.Network.SetCookieBlockedReason, string>> = {
  SecureOnly: "it is Secure, but came over plain HTTP",
  SameSiteStrict: "it is SameSite=Strict, but the request was cross-site",
  SameSiteLax: "it is SameSite=Lax, but the request was cross-site",
  SameSiteUnspecifiedTreatedAsLax: "it lacks SameSite=None, and the request was cross-site",
  SameSiteNoneInsecure: "it is SameSite=None without Secure",
  UserPreferences: "the browser's settings block it",
  ThirdPartyPhaseout: "the browser blocks third-party cookies",
  SyntaxError: "it is malformed",
  OverwriteSecure: "it came over plain HTTP, and would replace a Secure cookie",
  InvalidDomain: "its Domain does not cover this host",
  InvalidPrefix: "its attributes are not those that its __Secure- or __Host- prefix needs",
  NameValuePairExceedsMaxSize: "it is larger than 4,096 bytes",
  DisallowedCharacter: "it has a forbidden character",
};

export function cookieNotes({ blockedCookies = [] }: Protocol.Network.ResponseReceivedExtraInfoEvent): RequestNote[] {
  return blockedCookies
    .filter(({ blockedReasons }) => blockedReasons.length > 0)
    .map(({ blockedReasons, cookieLine }) => ({
      cause: "cookie_rejected",
      reason: blockedReasons.map((reason) => cookieReasons[reason] ?? reason).join(", and "),
      // A cookie with no `=` is all value.
      cookieName: /^([^=;]+)=/.exec(cookieLine)?.[1]?.trim(),
    }));
}

const refusedAs = (use: string, type: string | undefined): RequestNote => ({
  cause: "wrong_type",
  reason: `refused as a ${use}, because it came ${type ? `as ${type}` : "with no type"}`,
});

/** The browser's log has these only as sentences, which it does not translate. */
export function noteIn({ text, url = "" }: Protocol.Log.LogEntry): [url: string, note: RequestNote] | undefined {
  const module = /^Failed to load module script: .* MIME type of "([^"]*)"/.exec(text);
  if (module) return [url, refusedAs("module", module[1])];
  const refused = /^Refused to (execute script|apply style) from '(\S+)' because its MIME type \('([^']*)'/.exec(text);
  if (refused?.[2]) return [refused[2], refusedAs(refused[1] === "apply style" ? "style" : "script", refused[3])];
  const digest = /^Failed to find a valid digest .* resource '(\S+)' with computed SHA-(\d+)/.exec(text);
  if (digest?.[1])
    return [
      digest[1],
      { cause: "integrity", reason: `its SHA-${digest[2]} is not the one in its integrity attribute` },
    ];
  const opaque = /^Subresource Integrity: The resource '(\S+)' .* CORS enabled/.exec(text);
  if (opaque?.[1])
    return [
      opaque[1],
      { cause: "integrity", reason: "it is cross-origin, so its integrity check needs `crossorigin`" },
    ];
  return undefined;
}
