// Half of a secret is not recognised as one, so text is redacted first and cut afterwards.

import { limits } from "../../api/contract/limits.ts";
import { clip, shorten } from "../../api/contract/paging.ts";
import type { KnownSecrets } from "../../api/contract/redaction/known-secrets.ts";
import { redactProse } from "../../api/contract/redaction/redact.ts";
import { withMargin } from "./margin.ts";

/** Cuts `clean`, the redacted form of `raw`. If `raw` was itself cut after its margin, its ragged end never shows. */
export function clipRedacted(raw: string, clean: string, maxChars: number): string {
  // One less, since a cut never halves a surrogate pair.
  const ragged = raw.length >= withMargin(maxChars) - 1;
  return clip(clean, ragged ? Math.max(0, Math.min(maxChars, clean.length - limits.secretChars + 1)) : maxChars);
}

/**
 * Shortens a label or a message from a page, where not every secret is known. A word of letters and digits that the cut
 * would halve is left out, since it may be a cookie's value.
 */
export function shortenSafely(text: string, maxChars: number, known?: KnownSecrets): string {
  if (text.length <= maxChars) return text;
  const clean = redactProse(clip(text, withMargin(maxChars)), known);
  const short = shorten(clean, maxChars);
  if (short === clean) return text.length > withMargin(maxChars) ? "…" : clean;
  const kept = short.slice(0, -1);
  let start = kept.length;
  while (start > 0 && /[!-~]/.test(kept[start - 1] as string)) start--;
  const word = /^[!-~]*/.exec(clean.slice(start))?.[0] ?? "";
  const halved = start + word.length > kept.length && /\d/.test(word) && /[a-z]/i.test(word);
  return halved ? `${kept.slice(0, start)}…` : short;
}
