import { limits } from "../../../api/contract/limits.ts";
import { Names, squeeze } from "../dom/names.ts";
import { contentRoles, controlRoles, guessedRole, isEditingHost, roleOf } from "../dom/roles.ts";
import { isOurs, renderedChildren } from "../dom/shadow.ts";

/** Something worth a line in a snapshot. A run of text has the role `text`, and the element that it starts in. */
export interface TreeNode {
  element: Element;
  role: string;
  name: string;
  children: TreeNode[];
}

interface Parent {
  children: TreeNode[];
  /** The run of text that inline content is still adding to. */
  run?: TreeNode | undefined;
}

const unrendered = /^(script|style|noscript|template|head|datalist|option|optgroup)$/;
const childless = /^(input|select|textarea|img|iframe|frame|canvas|video|audio|progress|meter)$/;
const shortName = 100;

export const isControl = ({ role }: TreeNode): boolean => controlRoles.has(role);
const holdsControl = (node: TreeNode): boolean =>
  node.children.some((child) => isControl(child) || child.role === "iframe" || holdsControl(child));
const textOf = (node: TreeNode): string =>
  node.role === "text" || node.children.length === 0 ? node.name : node.children.map(textOf).join(" ");

function addText(parent: Parent, element: Element, text: string): void {
  if (parent.run) parent.run.name += text;
  else {
    parent.run = { element, role: "text", name: text, children: [] };
    parent.children.push(parent.run);
  }
}

/** Walks what is rendered under `root`, once. */
export function treeOf(root: Element): TreeNode[] {
  const names = new Names();

  const walkChildren = (
    element: Element,
    parent: Parent,
    style: CSSStyleDeclaration,
    pointer: boolean,
    depth: number,
  ): void => {
    const closed = element.localName === "details" && !(element as HTMLDetailsElement).open;
    let visible: boolean | undefined;
    for (const child of renderedChildren(element)) {
      if (child.nodeType === Node.ELEMENT_NODE) {
        if (!closed || (child as Element).localName === "summary") walk(child as Element, parent, pointer, depth + 1);
      } else if (child.nodeType === Node.TEXT_NODE && !closed) {
        const text = child.nodeValue as string;
        if (!parent.run && !text.trim()) continue;
        visible ??= style.visibility === "visible";
        if (visible) addText(parent, element, text);
      }
    }
  };

  const walk = (element: Element, parent: Parent, inPointer: boolean, depth: number): void => {
    const tag = element.localName;
    if (unrendered.test(tag) || isOurs(element)) return;
    const style = getComputedStyle(element);
    const { display } = style;
    const marked = element.hasAttributes();
    // A checkbox that a page draws through its label is still there to be used.
    const byLabel =
      tag === "input" && display === "none" && /checkbox|radio|file/.test((element as HTMLInputElement).type);
    if (display === "none" && !(byLabel && names.labelsOf(element).some((label) => label.checkVisibility()))) return;
    if (
      marked &&
      (element.getAttribute("aria-hidden") === "true" ||
        (element.hasAttribute("hidden") && !element.checkVisibility() && !byLabel))
    )
      return;
    const shut =
      display !== "inline" &&
      display !== "contents" &&
      /hidden|clip/.test(style.overflowY) &&
      element.clientHeight === 0 &&
      !childless.test(tag);
    if (
      (marked && element.hasAttribute("inert")) ||
      (shut && element !== document.body && element !== document.documentElement)
    )
      return;
    if (depth > limits.pageDepth)
      return void parent.children.push({ element, role: "too-deep", name: "", children: [] });

    const pointer = style.cursor === "pointer";
    let role = roleOf(element);
    if (!controlRoles.has(role) && (marked || pointer) && role !== "iframe") {
      const guessed = guessedRole(element, pointer && !inPointer);
      if (guessed && (pointer || /^(|img|listitem|cell|row)$/.test(role))) role = guessed;
    }
    if (role && style.visibility !== "visible") role = "";
    const inline = tag !== "br" && (display === "inline" || display === "contents");
    if (!role) {
      if (!inline) parent.run = undefined;
      const struck = (tag === "del" || tag === "s") && element.textContent.trim() !== "";
      if (struck) addText(parent, element, " ~~");
      if (!childless.test(tag) && (inline || style.contentVisibility !== "hidden"))
        walkChildren(element, parent, style, pointer || inPointer, depth);
      if (struck) addText(parent, element, "~~ ");
      if (!inline) parent.run = undefined;
      return;
    }

    const node: TreeNode = { element, role, name: "", children: [] };
    parent.run = undefined;
    if (!childless.test(tag) && tag !== "svg" && !isEditingHost(element))
      walkChildren(element, { children: node.children }, style, pointer || inPointer || isControl(node), depth);
    tidy(node.children);
    const simplified = simplify(node, names);
    for (const each of simplified) parent.children.push(each);
  };

  const top: Parent = { children: [] };
  walk(root, top, false, 0);
  return tidy(top.children);
}

/** Finishes the runs of text, and drops those that only repeat the name of the field beside them. */
function tidy(nodes: TreeNode[]): TreeNode[] {
  let kept = 0;
  for (const node of nodes) if (node.role === "text") node.name = squeeze(node.name);
  for (const [index, node] of nodes.entries()) {
    const labels = (other: TreeNode | undefined): boolean =>
      other?.name === node.name && isControl(other) && other.element.matches("input, select, textarea");
    if (node.role !== "text" || !(labels(nodes[index + 1]) || labels(nodes[kept - 1]))) nodes[kept++] = node;
  }
  nodes.length = kept;
  return nodes;
}

/** Names a node, and gives what should stand in its place: wrappers that add nothing give way to their children. */
function simplify(node: TreeNode, names: Names): TreeNode[] {
  const { element, role, children } = node;
  const plain = children.every((child) => child.role === "text");
  if (role === "cell") return plain ? [{ ...node, role: "text", name: textOf(node), children: [] }] : children;
  if (role === "row")
    return children.length === 0
      ? []
      : plain
        ? [{ ...node, name: children.map(textOf).join(" | "), children: [] }]
        : [node];
  if (role === "listitem") return children.length > 1 && holdsControl(node) ? [node] : children;
  if (contentRoles.has(role)) {
    const given = squeeze(names.given(element));
    const text = squeeze(textOf(node));
    const guessed = role === "clickable" || role === "draggable";
    if (guessed && children.length === 1 && isControl(children[0] as TreeNode) && role === "clickable") return children;
    if (role !== "heading" && (holdsControl(node) || (guessed && text.length > shortName)))
      return [{ ...node, name: given }];
    node.name = given || (plain && text) || names.of(element, role);
    // Text that the name leaves out is kept.
    node.children = given && text && !given.includes(text) && text.length > 1 ? children : children.filter(isControl);
    return [node];
  }
  node.name = names.of(element, role);
  if (role === "img" && !node.name) return element.getAttribute("alt") === "" ? [] : [node];
  const worthless =
    !node.name && !isControl(node) && !childless.test(element.localName) && children.length < (role === "list" ? 2 : 1);
  return worthless ? children : [node];
}
