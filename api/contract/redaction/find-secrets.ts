import { limits } from "../limits.ts";
import { findByLabel } from "./by-label.ts";
import { findByKnownName, findByName } from "./by-name.ts";
import { findByShape } from "./by-shape.ts";
import { findByValue } from "./by-value.ts";
import { findCardNumbers } from "./card-numbers.ts";
import { decodeLayer, eachEscapedStretch } from "./escapes.ts";
import type { KnownSecrets } from "./known-secrets.ts";
import { keepSyntax } from "./quotes.ts";
import { merged, type Span, type Syntax } from "./spans.ts";

// Pages choose the text, so every rule takes linear time: a pattern either has a bounded length or cannot fail after
// a long run, and the search goes on behind that run. Rules name only ASCII, so a body can be searched as bytes.

/** The secrets in a text, in order. Escaped stretches are decoded and searched again, so no rule knows of escapes. */
export function findSecrets(text: string, syntax: Syntax, known: KnownSecrets | undefined, depth = 0): Span[] {
  const spans: Span[] = [];
  findByName(text, syntax, spans);
  if (syntax !== "prose") findByLabel(text, syntax, known?.names, spans);
  findByShape(text, spans);
  findCardNumbers(text, syntax, spans);
  if (known) findByValue(text, syntax, known, spans);
  if (known?.namePattern && syntax !== "script") findByKnownName(text, syntax, known.namePattern, spans);
  const own = merged(spans);
  if (own.length > 0) keepSyntax(text, own);

  if (depth < limits.redactionLayers) {
    eachEscapedStretch(text, syntax === "script" && !known?.hasQuotes, (start, end) => {
      const decoded = decodeLayer(text.slice(start, end));
      if (!decoded) return;
      const inner = findSecrets(
        decoded.text,
        syntax === "script" || syntax === "prose" ? syntax : "text",
        known,
        depth + 1,
      );
      if (inner.length === 0) return;
      for (const { from, to, quote } of decoded.locate(inner)) own.push({ from: start + from, to: start + to, quote });
    });
  }
  return merged(own);
}
