/**
 * Tests for `pattern` anywhere in a text, with `*` standing for any run of characters.
 * It scans once and never backtracks, so no pattern can stall its caller.
 */
export function matcher(pattern: string): (text: string) => boolean {
  const parts = pattern.split("*");
  return (text) => {
    let from = 0;
    for (const part of parts) {
      const at = text.indexOf(part, from);
      if (at < 0) return false;
      from = at + part.length;
    }
    return true;
  };
}

/** `matcher`, in any letter case, for searching. No pattern matches everything. */
export function searcher(pattern: string | undefined): (text: string) => boolean {
  if (!pattern) return () => true;
  const matches = matcher(pattern.toLowerCase());
  return (text) => matches(text.toLowerCase());
}

/** A URL, or a text with URLs in it, as an address bar shows it: `/caf%C3%A9` is `/café`. */
export function readable(url: string): string {
  return url.replace(/(?:%[\da-f]{2})+/gi, (run) => new URLSearchParams(`=${run}`).get("") as string);
}

/** Tests a URL as it is sent and as people read it, so that `café` and `bücher.example` find their encoded forms. */
export function urlMatcher(pattern: string, make: typeof matcher = matcher): (url: string) => boolean {
  const withAsciiHost = pattern.replace(/(?<=^|^\w+:\/\/)[^/:?#]*[^ -~][^/:?#]*/, (host) =>
    URL.canParse(`http://${host}`) ? new URL(`http://${host}`).hostname : host,
  );
  const tests = Array.from(new Set([pattern, withAsciiHost]), (form) => make(form));
  const matches = (text: string): boolean => tests.some((test) => test(text));
  return (url) => matches(url) || (url.includes("%") && matches(readable(url)));
}

/** A pattern with its spaces and non-ASCII characters written as they are in a URL. */
export function asInUrl(pattern: string): string {
  return pattern.toWellFormed().replace(/[^!-~]/gu, encodeURIComponent);
}
