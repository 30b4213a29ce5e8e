import { evaluatePreprocessor } from "@ghostery/adblocker";
import type { BrowserFamily } from "./blocker-folders.ts";
import type { ListSet } from "./list-shelf.ts";

/** A rule as its list has it, and the line that undoes it. */
export interface FoundRule {
  rule: string;
  list: string;
  fix: string;
}

/** The marks of a rule that hides an element, or that runs a script in the page. */
export const cosmeticMark = /#@?[?$%]{0,2}#/;

/** A line of a hosts file, as the rule that blockers take it for. */
export const asFilter = (line: string): string =>
  line.replace(/^(?:0\.0\.0\.0|127\.0\.0\.1)\s+([\w.-]+)\s*(?:#.*)?$/, "||$1^");

/** Visits each rule that holds for this browser, leaving out comments and the other branches of `!#if`. */
export function eachRule(set: ListSet, family: BrowserFamily, visit: (line: string, list: string) => void): void {
  const isFirefox = family === "firefox";
  const environment = new Map(
    Object.entries({
      ...{ ext_ublock: true, cap_user_stylesheet: true, env_chromium: !isFirefox },
      ...{ env_firefox: isFirefox, cap_html_filtering: isFirefox, cap_ipaddress: isFirefox },
    }),
  );
  for (const { name, text } of set) {
    const branches: boolean[] = [];
    for (const [whole] of text.matchAll(/[^\r\n]+/g)) {
      const line = whole.trim();
      if (line.startsWith("!#if ")) branches.push(evaluatePreprocessor(line.slice(5).trim(), environment));
      else if (line === "!#else" && branches.length > 0) branches.push(!branches.pop());
      else if (line === "!#endif") branches.pop();
      else if (line && !/^(!|#(\s|$)|\[adblock)/i.test(line) && !branches.includes(false)) visit(line, name);
    }
  }
}
