import type { Component } from "../../api/contract/operations/explain.ts";

/**
 * Reads what React, Vue or Svelte left on an element or on its nearest ancestor. It takes only stored values, so that no
 * getter of the page runs. The browser sends this function's text to the page's world, so it uses nothing outside itself.
 */
export function findComponent(path: number[]): Component | undefined {
  const read = (start: unknown, ...keys: string[]): unknown =>
    keys.reduce((holder, key) => (holder ? Object.getOwnPropertyDescriptor(holder, key)?.value : undefined), start);
  const text = (...values: unknown[]): string | undefined =>
    values.find((value): value is string => typeof value === "string" && value !== "");
  const stem = (file: unknown): string | undefined => /([^/\\]+)\.\w+$/.exec(text(file) ?? "")?.[1];
  const nameOf = (type: unknown): string | undefined =>
    text(...["displayName", "name", "__name"].map((key) => read(type, key)), stem(read(type, "__file")));
  const line = (file: unknown, number: unknown): string | undefined =>
    text(file) && (typeof number === "number" ? `${file}:${number}` : text(file));
  const climb = (start: unknown, up: string, name: (each: unknown) => string | undefined): string[] => {
    const names: string[] = [];
    // A page can make the chain a circle.
    for (let each = start, steps = 0; each && names.length < 4 && steps < 1000; each = read(each, up), steps++) {
      const found = name(each);
      if (found) names.push(found);
    }
    return names;
  };
  const answer = (framework: Component["framework"], [name, ...within]: string[], source?: string) =>
    name ? { name, framework, source, within } : undefined;

  const nodes: ParentNode[] = [document];
  for (const step of path) {
    const last = nodes[0] as Element;
    const next = step < 0 ? last.shadowRoot : last.children[step];
    if (!next) break;
    nodes.unshift(next);
  }
  for (const node of nodes) {
    const fiber = read(node, Object.keys(node).find((key) => key.startsWith("__reactFiber$")) ?? "");
    if (fiber) {
      // Only a development build knows which component wrote the element, as against which one holds it.
      const up = read(fiber, "_debugOwner") ? "_debugOwner" : "return";
      const names = climb(fiber, up, (each) => {
        const type = read(each, "type");
        if (read(type, "Provider") || read(type, "_context")) return undefined;
        return nameOf(type) ?? nameOf(read(type, "render")) ?? nameOf(read(type, "type"));
      });
      return answer(
        "React",
        names,
        line(read(fiber, "_debugSource", "fileName"), read(fiber, "_debugSource", "lineNumber")),
      );
    }
    const vue = read(node, "__vueParentComponent");
    if (vue)
      return answer(
        "Vue",
        climb(vue, "parent", (each) => nameOf(read(each, "type"))),
        text(read(vue, "type", "__file")),
      );
    const olderVue = read(node, "__vue__");
    if (olderVue)
      return answer(
        "Vue",
        climb(olderVue, "$parent", (each) => nameOf(read(each, "$vnode", "componentOptions", "Ctor", "options"))),
      );
    const place = read(node, "__svelte_meta", "loc");
    const name = stem(read(place, "file"));
    if (name) return answer("Svelte", [name], line(read(place, "file"), read(place, "line")));
  }
  return undefined;
}
