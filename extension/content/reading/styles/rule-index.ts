import type { StyleRule } from "./sheets.ts";

/** For each selector of a list, an id, class or tag that its element must have, or "" if that is not plain to see. */
function keysOf(list: string): string[] {
  if (/[\\"|]/.test(list)) return [""];
  let plain = list.replace(/\[[^\]]*\]/g, "");
  for (let before = ""; before !== plain; ) [before, plain] = [plain, plain.replace(/\([^()]*\)/g, "")];
  return plain.split(",").map((selector) => {
    const last = selector.split(/[\s>+~]/).at(-1) ?? "";
    return (/[.#][^.#:]+/.exec(last) ?? /^[\w-]+(?=:|$)/.exec(last))?.[0].toLowerCase() ?? "";
  });
}

/** Gives the rules that may select an element, in order, so that not every rule is tried on every element. */
export function indexRules(rules: StyleRule[]): (element: Element) => StyleRule[] {
  const entries = rules.flatMap(({ selector }, index) => keysOf(selector).map((key) => ({ key, index })));
  const byKey = Map.groupBy(entries, ({ key }) => key);
  return (element) => {
    const classes = Array.from(element.classList, (name) => `.${name}`);
    const keys = ["", element.localName, `#${element.getAttribute("id")}`, ...classes];
    const places = new Set(keys.flatMap((key) => byKey.get(key.toLowerCase()) ?? []).map(({ index }) => index));
    return [...places].sort((a, b) => a - b).map((index) => rules[index] as StyleRule);
  };
}
