import { diffArrays } from "diff";
import { clip } from "../../api/contract/paging.ts";

/** A snapshot line that came (`+`) or went (`-`), or a field's validation message (`!`). */
export interface Change {
  sign: "+" | "-" | "!";
  text: string;
  /** It is an alert, a dialog or a field's error, or is inside one. */
  urgent: boolean;
}

interface Line {
  text: string;
  depth: number;
  urgent: boolean;
  focused: boolean;
}

const mostEdits = 200;
const longestLine = 300;
const urgentRole = /^(alert|alertdialog|dialog|status)\b/;
const quoted = /"(?:[^"\\]|\\.)*"/g;
const quotedOrFocus = new RegExp(`${quoted.source}| focused(?= |$)`, "g");
const refIn = (text: string): string | undefined => / @(\w+)$/.exec(text)?.[1];

function linesOf(outline: string): Line[] {
  let urgentDepth = Number.POSITIVE_INFINITY;
  return outline
    .split("\n")
    .filter(Boolean)
    .map((line) => {
      const whole = line.trimStart();
      const depth = line.length - whole.length;
      if (depth <= urgentDepth) urgentDepth = urgentRole.test(whole) ? depth : Number.POSITIVE_INFINITY;
      // Quoted text is the page's, and is matched only to be kept.
      const text = whole.replace(quotedOrFocus, (found) => (found[0] === '"' ? found : ""));
      return {
        text,
        depth,
        focused: text !== whole,
        urgent: depth >= urgentDepth || / invalid\b/.test(text.replace(quoted, "")),
      };
    });
}

/** The lines that have no match among `others`, in any order. */
function unmatched(lines: Line[], others: Line[]): Line[] {
  const counts = new Map<string, number>();
  for (const { text } of others) counts.set(text, (counts.get(text) ?? 0) + 1);
  return lines.filter(({ text }) => (counts.set(text, (counts.get(text) ?? 0) - 1).get(text) ?? 0) < 0);
}

function cameAndWent(before: Line[], after: Line[]): { came: Line[]; went: Line[] } {
  const parts = diffArrays(before, after, { comparator: (a, b) => a.text === b.text, maxEditLength: mostEdits });
  if (parts) {
    return {
      came: parts.flatMap(({ added, value }) => (added ? value : [])),
      went: parts.flatMap(({ removed, value }) => (removed ? value : [])),
    };
  }
  // Too much has changed for an exact comparison, as when a table is sorted. Whatever is out of its place has come.
  const [added, went] = [new Set(unmatched(after, before)), unmatched(before, after)];
  const gone = new Set(went);
  const stayed = before.filter((line) => !gone.has(line));
  let place = 0;
  return { came: after.filter((line) => added.has(line) || stayed[place++]?.text !== line.text), went };
}

/** Where a page's `main` is among the lines, what precedes it and the navigation inside it go last. */
function mainFirst(lines: Line[]): Line[] {
  const start = lines.findIndex(({ text }) => /^main\b/.test(text));
  if (start < 0) return lines;
  let menuDepth = Number.POSITIVE_INFINITY;
  const content = new Set(
    lines.slice(start).filter(({ text, depth }) => {
      if (depth <= menuDepth) menuDepth = /^navigation\b/.test(text) ? depth : Number.POSITIVE_INFINITY;
      return depth < menuDepth;
    }),
  );
  return [...content, ...lines.filter((line) => !content.has(line))];
}

/**
 * What differs between two snapshots. An element that only changed is given once, as it is now. The focus counts only
 * where it has moved to something other than the action's `target`, a ref.
 */
export function changesBetween(earlier: string, later: string, target?: string): Change[] {
  const [before, after] = [linesOf(earlier), linesOf(later)];
  const { came, went } = cameAndWent(before, after);
  const shown = new Set(came);
  const focus = after.find(({ focused }) => focused);
  if (focus && refIn(focus.text) !== target && !before.some(({ focused, text }) => focused && text === focus.text))
    shown.add(focus);
  const stillThere = new Set(came.map(({ text }) => refIn(text) ?? text));
  return [
    ...mainFirst(after.filter((line) => shown.has(line))).map(
      ({ text, urgent, focused }): Change => ({
        sign: "+",
        text: focused ? text.replace(/( @\w+)?$/, " focused$1") : text,
        urgent,
      }),
    ),
    ...went
      .filter(({ text }) => !stillThere.has(refIn(text) ?? text))
      .map(({ text }): Change => ({ sign: "-", text, urgent: urgentRole.test(text) })),
  ];
}

/** The urgent changes, then what came, then what went, in whole lines of at most `maxChars` in all. A cut is marked. */
export function writeChanges(changes: Change[], maxChars: number): string {
  const rank = ({ sign, urgent }: Change): number => (sign === "!" ? 0 : (urgent ? 1 : 3) + Number(sign === "-"));
  const lines: string[] = [];
  let room = maxChars + 1;
  for (const { sign, text } of changes.toSorted((a, b) => rank(a) - rank(b))) {
    const ref = refIn(text);
    const line = `${sign} ${text.length > longestLine ? `${clip(text, longestLine - 20)}…${ref ? ` @${ref}` : ""}` : text}`;
    room -= line.length + 1;
    if (room < 0) break;
    lines.push(line);
  }
  const left = changes.length - lines.length;
  return [...lines, ...(left > 0 ? [`[cut: ${left} more; a snapshot has the whole page]`] : [])].join("\n");
}
