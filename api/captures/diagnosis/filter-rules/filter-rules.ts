import type { HiddenElement } from "../../../contract/link/hidden-elements.ts";
import { shorten } from "../../../contract/paging.ts";
import { type BrowserFamily, installedExtensions } from "./blocker-folders.ts";
import type { FoundRule } from "./list-lines.ts";
import type { Shelf } from "./list-shelf.ts";
import type { AskPage } from "./look-up.ts";
import type { BlockedRequest } from "./request-rules.ts";

/** The fields that a finding gains. Several rules take a line each. */
export type RuleFields = Partial<FoundRule>;

export interface Hidden {
  /** Nothing is hidden if this is empty. */
  elements: HiddenElement[];
  fields: RuleFields;
  notes: string[];
}

// Some rules name hundreds of sites.
const ruleChars = 300;

function fieldsOf(rules: FoundRule[]): RuleFields {
  if (rules.length === 0) return {};
  const distinct = (values: string[]): string => [...new Set(values)].join("\n");
  return {
    rule: distinct(rules.map(({ rule }) => shorten(rule, ruleChars))),
    list: distinct(rules.map(({ list }) => list)),
    fix: distinct(rules.flatMap(({ fix }) => fix.split("\n"))),
  };
}

function notesOn({ sets, notes }: Shelf, unmatched: number, what: string): string[] {
  if (unmatched === 0) return notes;
  const missing =
    sets.length === 0
      ? "No filter list was found"
      : `No rule in ${sets.flat().length} filter lists matches ${unmatched} of the ${what}`;
  return [...notes, `${missing}: add the blocker's list with \`pillion filters add\`.`];
}

const familyOf = (browserName: string): BrowserFamily => (/firefox|wolf/i.test(browserName) ? "firefox" : "chromium");

/** Names the filter rules behind findings. The lists and their parser load only when there is something to look up. */
export class FilterRules {
  constructor(
    private readonly home: string,
    /** Those that a launched browser was given. */
    private readonly addedExtensions: string[],
  ) {}

  /** Each group holds the requests of one finding. `notes` belong in the diagnosis's coverage. */
  async ofRequests(
    groups: BlockedRequest[][],
    browserName: string,
  ): Promise<{ fields: RuleFields[]; notes: string[] }> {
    const requests = groups.flat();
    if (requests.length === 0) return { fields: groups.map(() => ({})), notes: [] };
    const family = familyOf(browserName);
    const shelf = await this.shelf(family);
    const found = shelf.sets.length > 0 ? (await import("./look-up.ts")).rulesOfRequests(requests, shelf, family) : [];
    const unmatched = requests.length - found.filter(Boolean).length;
    return {
      fields: groups.map(({ length }) => fieldsOf(found.splice(0, length).filter((rule) => rule !== undefined))),
      notes: notesOn(shelf, unmatched, "blocked requests"),
    };
  }

  /** What an extension hides in a page. An element that the page itself may be hiding counts only if a rule matches it. */
  async hiddenIn(ask: AskPage, browserName: string): Promise<Hidden> {
    const { elements, incomplete } = await ask([]);
    const notes = incomplete ? ["Only part of the page was searched for elements that an extension hides."] : [];
    if (elements.length === 0) return { elements, fields: {}, notes };
    const family = familyOf(browserName);
    const shelf = await this.shelf(family);
    const all =
      shelf.sets.length > 0
        ? await (await import("./look-up.ts")).rulesOfElements(elements, ask, shelf, family)
        : elements.map((element): [HiddenElement, FoundRule[]] => [element, []]);
    const hidden = all.filter(([{ certain }, rules]) => certain || rules.length > 0);
    if (hidden.length < all.length)
      notes.push(`Hidden by an extension or by a stylesheet that could not be read: ${all.length - hidden.length}.`);
    return {
      elements: hidden.map(([element]) => element),
      fields: fieldsOf(hidden.flatMap(([, rules]) => rules)),
      notes: [...notes, ...notesOn(shelf, hidden.filter(([, rules]) => rules.length === 0).length, "hidden elements")],
    };
  }

  private async shelf(family: BrowserFamily): Promise<Shelf> {
    const { loadShelf } = await import("./list-shelf.ts");
    return loadShelf(this.home, [...this.addedExtensions, ...installedExtensions(family)]);
  }
}
