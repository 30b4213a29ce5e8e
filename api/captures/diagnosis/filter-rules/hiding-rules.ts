import { CosmeticFilter, NetworkFilter, Request } from "@ghostery/adblocker";
import type { BrowserFamily } from "./blocker-folders.ts";
import { cosmeticMark, eachRule, type FoundRule } from "./list-lines.ts";
import type { ListSet } from "./list-shelf.ts";

export interface HidingRule extends FoundRule {
  selector: string;
}

/**
 * The rules that hide elements in a document, those for its own site first. `names` are ids and classes, such as `#ad`
 * and `.banner`: a rule that is only another name is left out. Only the page can tell which of the rest match.
 */
export function hidingRules(
  documentUrl: string,
  names: Set<string>,
  set: ListSet,
  family: BrowserFamily,
): HidingRule[] {
  const page = Request.fromRawDetails({ url: documentUrl, sourceUrl: documentUrl, type: "main_frame" });
  const { hostname, domain } = page;
  const siteName = domain.split(".")[0] ?? "";
  const found: (HidingRule & { generic: boolean })[] = [];
  const excepted = new Set<string>();
  const off = { generic: false, specific: false };
  eachRule(set, family, (rule, list) => {
    const mark = cosmeticMark.exec(rule);
    if (!mark) {
      const filter = rule.startsWith("@@") && rule.includes("hide") ? NetworkFilter.parse(rule) : null;
      if (!filter?.match(page)) return;
      off.generic ||= filter.isGenericHide();
      off.specific ||= filter.isSpecificHide();
      return;
    }
    const [sites, body] = [rule.slice(0, mark.index), rule.slice(mark.index + mark[0].length)];
    if (/^[\w-]/.test(sites) && !sites.toLowerCase().includes(siteName)) return;
    if (/^[.#][\w-]+$/.test(body) && !names.has(body)) return;
    const filter = CosmeticFilter.parse(rule);
    if (!filter || filter.isScriptInject() || filter.isHtmlFiltering() || !filter.match(hostname, domain)) return;
    if (filter.isUnhide()) excepted.add(filter.getSelector());
    else if (/display:\s*none/.test(filter.getStyle())) {
      const fix = `${hostname}${mark[0].replace("#", "#@")}${body}`;
      found.push({ rule, list, fix, selector: filter.getSelector(), generic: filter.isGenericHide() });
    }
  });
  return found
    .filter(({ selector, generic }) => !excepted.has(selector) && !(generic ? off.generic : off.specific))
    .sort((a, b) => Number(a.generic) - Number(b.generic));
}
